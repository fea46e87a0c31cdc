// The typed values of the farm keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/settings/settings.hpp"

namespace worldfarm {

/// What a library stores for a kept world.
enum class StoreMode { worlds, statistics };

struct FarmOptions {
  /// `seeds`: a list of seeds and ranges, or the path of a file. Only the root rank expands it.
  std::optional<std::string> seeds;
  /// `keep`: SQL expressions. A world is kept if all of them hold.
  std::vector<std::string> keep_conditions;
  /// `until`: the farm stops when this many worlds, in seed order, are kept.
  std::optional<std::int64_t> target_kept_count;
  /// `store`
  StoreMode store_mode = StoreMode::worlds;
  /// `group`: ranks per world. If it is set, every world is generated with checkpoints.
  std::optional<int> group_size;
};

FarmOptions parse_farm_options(const Settings& settings);

}  // namespace worldfarm
