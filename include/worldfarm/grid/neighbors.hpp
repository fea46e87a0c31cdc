// Neighbor access within a tile and its halo.
#pragma once

#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"

namespace worldfarm {

/// Neighbor `k`, not wrapped: it may lie in the halo.
inline Cell get_neighbor(const Neighborhood& neighborhood, Cell c, int k) {
  return {c.x + neighborhood.offsets[k].dx[c.y & 1], c.y + neighborhood.offsets[k].dy};
}

/// Calls `visit(x, y)` for the cells of a box that may have a neighbor outside it.
template <class Visit>
void for_boundary_cells(const Box& box, const Visit& visit) {
  const Box inner = box.expand(-1, -halo_width);
  for (int y = box.y; y < box.bottom(); ++y) {
    for (int x = box.x; x < box.right(); x = inner.contains({x + 1, y}) ? inner.right() : x + 1) {
      visit(x, y);
    }
  }
}

}  // namespace worldfarm
