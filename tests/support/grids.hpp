#pragma once

#include <vector>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::test {

inline constexpr std::array topologies{Topology::square, Topology::iso, Topology::hex,
                                       Topology::iso_hex};

/// The twelve pairs of topology and wrap.
inline std::vector<Grid> make_all_grids(Size size) {
  std::vector<Grid> grids;
  for (const Topology topology : topologies) {
    for (const Wrap wrap : {Wrap::none, Wrap::x, Wrap::xy})
      grids.push_back({size.width, size.height, topology, wrap});
  }
  return grids;
}

/// A field that holds `value(x, y)`.
template <class Value>
auto make_field(Box box, const Value& value) {
  Field<decltype(value(0, 0))> field(box);
  for_cells_serial(box, [&](int x, int y) { field(x, y) = value(x, y); });
  return field;
}

/// The mean of `value(x, y)` over a box.
template <class Value>
double compute_mean(Box box, const Value& value) {
  double sum = 0;
  for_cells_serial(box, [&](int x, int y) { sum += value(x, y); });
  return sum / double(box.cell_count());
}

}  // namespace worldfarm::test
