#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "test_terrain.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/coastal_landforms.hpp"
#include "worldfarm/hydrology/runoff.hpp"

namespace worldfarm::test {
namespace {

using namespace hydrology;

/// A coast from pole to pole, with a valley in every fourth row.
TestTerrain make_valley_coast(float ridge_m) {
  TestTerrain terrain({1024, 512}, [=](int x, int y) {
    return x < 500 ? -30.0f : y % 4 == 0 ? 40 : ridge_m;
  });
  for_cells(terrain.grid.box(), [&](int x, int y) {
    terrain.discharge(x, y) = Float16::encode(y % 4 == 0 ? 10 : 0.3f);
  });
  return terrain;
}

TEST(CoastalLandforms, FjordsOfVaryingLengthCutColdHighCoastsOnly) {
  TestTerrain high = make_valley_coast(1200), low = make_valley_coast(60);
  carve_fjords(high.get_coast_fields(), 0.5);
  carve_fjords(low.get_coast_fields(), 0.5);
  std::vector<double> lengths;
  for (int y = 0; y < 80; y += 4)
    lengths.push_back(100 * high.compute_fraction(Landform::fjord, {500, y, 100, 1}));
  EXPECT_GE(std::ranges::min(lengths), 1);
  EXPECT_GE(std::ranges::max(lengths), 1.5 * std::ranges::min(lengths));
  EXPECT_LT(high.height(500, 40), 0);
  EXPECT_EQ(high.compute_fraction(Landform::fjord, {500, 180, 100, 150}), 0);
  EXPECT_LT(10 * low.compute_fraction(Landform::fjord, low.grid.box()),
            high.compute_fraction(Landform::fjord, high.grid.box()));
}

TEST(CoastalLandforms, OnlyALargeRiverBuildsADelta) {
  TestTerrain terrain = make_valley_coast(60);
  terrain.discharge(500, 256) = Float16::encode(40'000 / get_discharge_unit_m3_per_s(terrain.grid));
  terrain.cover = find_seas(terrain.domain, terrain.height);
  build_deltas(terrain.get_coast_fields(), terrain.cover);
  EXPECT_GT(400 * terrain.compute_fraction(Landform::delta, {480, 246, 20, 20}), 8);
  EXPECT_GT(terrain.height(499, 256), 0);
  EXPECT_EQ(terrain.compute_fraction(Landform::delta, {0, 0, 1024, 230}), 0);
}

TEST(CoastalLandforms, ADiagonalValleyIsOpenedForCardinalSteps) {
  TestTerrain terrain({16, 16, Topology::square, Wrap::none},
                      [](int x, int y) { return x == y ? 200 - 10 * x : 900; });
  auto flow = Field<std::uint8_t>::with_fixed_boundary(terrain.grid.box(), no_flow);
  for (int i = 0; i < 15; ++i) {
    flow(i, i) = 4;
    terrain.discharge(i, i) = Float16::encode(5);
  }
  breach_diagonal_steps(terrain.get_coast_fields(), flow);
  EXPECT_EQ(std::min(terrain.height(6, 5), terrain.height(5, 6)), 145);
  EXPECT_EQ(terrain.height(7, 5), 900);
}

}  // namespace
}  // namespace worldfarm::test
