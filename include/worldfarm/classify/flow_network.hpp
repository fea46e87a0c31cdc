// Flow directions and discharge in a box of a world or of one of its overviews.
#pragma once

#include <optional>

#include "worldfarm/world/world_view.hpp"

namespace worldfarm::classify {

/// Returns the grid of the overview at `level`. Only level 0 has staggered rows.
Grid get_overview_grid(const WorldView& world, int level);

class FlowNetwork {
 public:
  FlowNetwork(const WorldView& world, Box box, int level);

  float discharge(Cell cell) const { return discharge_[cell]; }
  /// Returns the cell that `cell` drains to. It is not wrapped, and may lie just outside the box.
  std::optional<Cell> find_receiver(Cell cell) const;

 private:
  const Neighborhood* neighborhood_;
  Field<float> discharge_;
  std::optional<Field<float>> flow_;
};

/// Returns the neighbor of `cell` at `offset`, without wrapping.
inline Cell apply_offset(Cell cell, const NeighborOffset& offset) {
  return {cell.x + offset.dx[cell.y & 1], cell.y + offset.dy};
}

}  // namespace worldfarm::classify
