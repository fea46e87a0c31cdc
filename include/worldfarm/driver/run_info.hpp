// The state of a run or a stored world, as `worldfarm info` reports it.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "worldfarm/driver/stored_world.hpp"

namespace worldfarm::driver {

struct RunInfo {
  Settings settings;
  int round = 0, round_count = 0;
  /// Increases with each saved round and each finished output.
  std::int64_t progress = 0;
  /// Whether the world and all of its outputs are written.
  bool is_done = false;
  std::optional<std::string> digest{};  ///< set once the world is finished
  /// `fairness` is NaN if it cannot be computed.
  Statistics statistics{};
  Statistics timings{};                  ///< ns per cell-round, by phase
  std::optional<bool> is_running{};      ///< set for a run directory
  std::optional<double> seconds_left{};  ///< set for a live run
};

/// Takes no lock, so it does not disturb a live run.
RunInfo read_run_info(const WorldSource& source);

/// The JSON object that `worldfarm info` prints.
nlohmann::ordered_json to_json(const RunInfo& info);

}  // namespace worldfarm::driver
