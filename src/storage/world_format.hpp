// Definitions shared by the writer and the reader of world.h5.
#pragma once

#include <string>

#include "worldfarm/grid/grid.hpp"
#include "worldfarm/world/world.hpp"

namespace worldfarm::storage {

/// Incremented when an older program could no longer read the file.
inline constexpr int world_format_version = 1;

inline Size compute_level_size(Size map_size, int level) {
  return {((map_size.width - 1) >> level) + 1, ((map_size.height - 1) >> level) + 1};
}

/// Returns the path of the group that holds the layers at `level`.
inline std::string get_level_group_path(int level) {
  return level == 0 ? "/" : "/overviews/" + std::to_string(level) + "/";
}

inline std::string get_layer_path(const LayerInfo& layer, int level) {
  return get_level_group_path(level) + std::string(layer.name);
}

}  // namespace worldfarm::storage
