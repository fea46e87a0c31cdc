// The settings that control one invocation of the driver, parsed into typed values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/grid/box.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm {

/// The value of `checkpoint.every`. At most one member is nonzero. If both are zero, a checkpoint
/// is saved only when the run stops.
struct CheckpointInterval {
  int round_count = 0;
  double seconds = 0;

  bool is_periodic() const { return round_count > 0 || seconds > 0; }
};

/// The normalized text of `checkpoint.every`: "10", "5min" or "never".
std::string format_checkpoint_interval(const CheckpointInterval& interval);

struct RunOptions {
  CheckpointInterval checkpoint_interval{};
  bool is_checkpoint_interval_explicit = false;
  std::optional<std::int64_t> stop_after_rounds{};
  std::optional<double> time_limit_s{};
  std::optional<int> thread_count{};  ///< per rank
  std::optional<Box> window{};
  std::vector<std::string> format_names{};
  bool force = false;
  bool install = false;
  bool new_model = false;
  bool time_lapse = false;
};

/// `settings` need not be resolved.
RunOptions parse_run_options(const Settings& settings);

}  // namespace worldfarm
