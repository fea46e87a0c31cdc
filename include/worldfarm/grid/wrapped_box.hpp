// Splits a box that extends beyond the grid into boxes within the grid.
#pragma once

#include <vector>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"

namespace worldfarm {

/// The cells of `source`, translated by (dx, dy), are part of the requested box.
struct WrappedBox {
  Box source;
  int dx, dy;
  bool repeats_edge = false;
};

/// Cells outside the grid wrap across a periodic edge, and replicate a non-periodic one.
std::vector<WrappedBox> split_wrapped_box(Box box, Size grid_size, Wrap wrap);

}  // namespace worldfarm
