// Traces coasts, lakes and rivers as polylines. The map is scanned once from the north, and only
// incomplete polylines are kept in memory.
#pragma once

#include <functional>
#include <vector>

#include "worldfarm/world/world_view.hpp"

namespace worldfarm::formats {

/// In the coordinates of Grid::get_position, clipped to the map.
using Polyline = std::vector<Point>;

struct PolylineSinks {
  /// Land is on the left. An island's coast is closed; a very long coast is split.
  std::function<void(const Polyline&)> coast;
  /// The outer ring, counterclockwise, then one clockwise ring per island. All are closed.
  std::function<void(const std::vector<Polyline>& rings, bool is_salt, float level_m)> lake;
  /// Directed downstream, ending at a water body or at the larger river that it joins.
  std::function<void(const Polyline&, float discharge_at_end)> river;
};

void trace_polylines(const WorldView& world, const PolylineSinks& sinks);

}  // namespace worldfarm::formats
