// Estimates the time and disk space of a farm before it starts.
#pragma once

#include "farm_context.hpp"

namespace worldfarm::farm {

/// When to generate a sample of small worlds to measure their cost.
enum class Sampling {
  always,
  if_disk_may_fill  ///< only if an upper bound on the disk usage exceeds the free space
};

/// Root rank only.
FarmEstimate compute_estimate(const FarmContext& context, Sampling sampling);

}  // namespace worldfarm::farm
