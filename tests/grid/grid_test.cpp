#include "worldfarm/grid/grid.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <set>
#include <utility>

#include "support/grids.hpp"

namespace worldfarm::test {
namespace {

using OffsetSet = std::set<std::pair<int, int>>;

OffsetSet collect_offsets(Topology topology, int row_parity, bool is_cardinal) {
  const Neighborhood neighborhood = Grid{16, 16, topology}.neighborhood();
  const int begin = is_cardinal ? 0 : neighborhood.cardinal_count;
  const int end = is_cardinal ? neighborhood.cardinal_count : neighborhood.neighbor_count;
  OffsetSet offsets;
  for (int k = begin; k < end; ++k)
    offsets.insert({neighborhood.offsets[k].dx[row_parity], neighborhood.offsets[k].dy});
  return offsets;
}

TEST(Grid, NeighborOffsetsMatchFreeciv) {
  for (const int parity : {0, 1}) {
    const OffsetSet diagonals{{parity - 1, -1}, {parity, -1}, {parity - 1, 1}, {parity, 1}};
    const auto add_diagonals = [&](OffsetSet offsets) {
      offsets.insert_range(diagonals);
      return offsets;
    };
    EXPECT_EQ(collect_offsets(Topology::square, parity, true),
              (OffsetSet{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}));
    EXPECT_EQ(collect_offsets(Topology::square, parity, false),
              (OffsetSet{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}));
    EXPECT_EQ(collect_offsets(Topology::iso, parity, true), diagonals);
    EXPECT_EQ(collect_offsets(Topology::iso, parity, false),
              (OffsetSet{{1, 0}, {-1, 0}, {0, 2}, {0, -2}}));
    EXPECT_EQ(collect_offsets(Topology::hex, parity, true), add_diagonals({{1, 0}, {-1, 0}}));
    EXPECT_EQ(collect_offsets(Topology::iso_hex, parity, true), add_diagonals({{0, 2}, {0, -2}}));
  }
}

TEST(Grid, OffsetsMatchPositionsAndHaveOpposites) {
  for (const Topology topology : topologies) {
    const Grid grid{17, 16, topology, Wrap::xy};
    for (std::int64_t i = 0; i < grid.cell_count(); ++i) {
      const Cell cell = grid.cell(i);
      EXPECT_EQ(grid.find_nearest_cell(grid.get_position(cell)), cell);
      for (int k = 0; k < grid.neighborhood().neighbor_count; ++k) {
        const Cell neighbor = grid.find_neighbor(cell, k).value();
        EXPECT_EQ(grid.find_neighbor(neighbor, k ^ 1), cell);
        const Point offset =
            grid.compute_displacement(grid.get_position(cell), grid.get_position(neighbor));
        EXPECT_NEAR(offset.x, grid.neighborhood().offsets[k].vector_x, 1e-5);
        EXPECT_NEAR(offset.y, grid.neighborhood().offsets[k].vector_y, 1e-5);
      }
    }
  }
}

TEST(Grid, NorthIsTheLatitudeGradientWithPointPoles) {
  const Grid grid{64, 32, Topology::square, Wrap::xy};
  EXPECT_NEAR(grid.compute_latitude({0.25, 0.25}), 90, 0.01);
  EXPECT_NEAR(grid.compute_latitude({0.75, 0.75}), -90, 0.01);
  for (const Point point : {Point{0.1, 0.4}, Point{0.5, 0.6}, Point{0.9, 0.1}}) {
    const Point north = grid.compute_north(point);
    const float latitude = grid.compute_latitude(point), step = 1e-3f;
    EXPECT_GT(grid.compute_latitude({point.x + north.x * step / 2, point.y + north.y * step}),
              latitude + 0.01);
    EXPECT_NEAR(grid.compute_latitude({point.x - north.y * step / 2, point.y + north.x * step}),
                latitude, 0.005);
  }
}

}  // namespace
}  // namespace worldfarm::test
