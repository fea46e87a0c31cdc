// The `slurm.*` settings, parsed into typed values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "worldfarm/settings/settings.hpp"

namespace worldfarm {

/// Job sizing chooses a value for each optional that is unset.
struct SlurmOptions {
  std::string partition{};  ///< empty for the cluster's default
  std::string account{};    ///< empty for the user's default
  std::optional<int> node_count{};
  std::optional<int> ranks_per_node{};
  std::optional<int> cpus_per_rank{};  ///< `slurm.cpus-per-rank`, or else `threads`
  std::optional<int> array_task_count{};
  std::optional<double> time_limit_s{};
  std::optional<int> memory_mb{};  ///< per node; 0 requests no particular amount
  std::vector<std::string> modules{};
  std::vector<std::string> launcher{};        ///< the command and its arguments
  std::vector<std::string> sbatch_options{};  ///< unquoted; each starts with a hyphen
};

/// Throws a UsageError if `slurm.options` does not start with an option.
SlurmOptions parse_slurm_options(const Settings& settings);

}  // namespace worldfarm
