#include <gtest/gtest.h>

#include <cstdint>

#include "test_terrain.hpp"
#include "worldfarm/hydrology/seas.hpp"
#include "worldfarm/parallel/connected_components.hpp"

namespace worldfarm::test {
namespace {

using namespace hydrology;

/// An ocean in the west with an island, and two enclosed seas of 400 and 36 cells.
double get_seas_height(int x, int y) {
  if (Box{20, 20, 3, 3}.contains({x, y})) return 900;
  if (Box{150, 50, 20, 20}.contains({x, y}) || Box{200, 90, 6, 6}.contains({x, y})) return -2000;
  return 10 * (x - 100) + 0.01 * y;
}

TEST(Seas, EnclosedWaterIsConnectedOrFilledAndTheLandFractionHolds) {
  TestTerrain terrain({256, 128, Topology::square, Wrap::none}, get_seas_height);
  terrain.cover = fill_seas(terrain.domain, terrain.height, 0.6, false);
  EXPECT_NEAR(terrain.compute_fraction(Cover::land), 0.6, 0.001);
  EXPECT_EQ(terrain.cover(21, 21), Cover::land);
  EXPECT_EQ(terrain.cover(202, 92), Cover::land);
  EXPECT_EQ(terrain.cover(160, 60), Cover::ocean);
  const auto sea = make_field(
      terrain.grid.box(), [&](int x, int y) { return std::uint8_t{is_sea(terrain.cover(x, y))}; });
  EXPECT_EQ(
      ConnectedComponents(terrain.domain, sea, Connectivity::cardinal).local_components().size(),
      1U);
}

TEST(Seas, InlandSeasAreKeptOnRequest) {
  TestTerrain terrain({256, 128, Topology::square, Wrap::none}, get_seas_height);
  terrain.cover = fill_seas(terrain.domain, terrain.height, 0.6, true);
  EXPECT_EQ(terrain.cover(160, 60), Cover::inland_sea);
  EXPECT_NEAR(terrain.compute_fraction(Cover::land), 0.6, 0.001);
}

}  // namespace
}  // namespace worldfarm::test
