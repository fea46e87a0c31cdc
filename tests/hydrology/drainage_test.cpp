#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "test_terrain.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/breaching.hpp"
#include "worldfarm/hydrology/drainage.hpp"
#include "worldfarm/hydrology/runoff.hpp"

namespace worldfarm::test {
namespace {

using namespace hydrology;

TEST(Drainage, AWetBasinHoldsALevelLakeAndConservesWater) {
  TestTerrain terrain({64, 64, Topology::square, Wrap::none}, get_bowl_height);
  const Drainage drainage = terrain.run_drainage(2000);
  EXPECT_EQ(terrain.cover(40, 32), Cover::lake);
  EXPECT_EQ(drainage.water_level(40, 32), drainage.water_level(42, 33));
  EXPECT_GE(drainage.water_level(40, 32), 470);  // the sill
  EXPECT_GT(drainage.discharge(40, 32), 0);
  const double outflow =
      64 * compute_mean({7, 0, 1, 64}, [&](int x, int y) { return drainage.discharge(x, y); });
  EXPECT_NEAR(outflow / (56 * 64 * 0.001 * compute_runoff_mm(2000, 20) *
                         get_discharge_unit_m3_per_s(terrain.grid)),
              1, 1e-5);
}

TEST(Drainage, ADryBasinHoldsASaltLakeAndADesertBasinASaltPan) {
  TestTerrain dry({64, 64, Topology::square, Wrap::none}, get_bowl_height),
      desert(dry.grid, get_bowl_height);
  EXPECT_EQ(dry.run_drainage(550).flow(40, 32), no_flow);
  EXPECT_EQ(dry.cover(40, 32), Cover::salt_lake);
  EXPECT_EQ(desert.run_drainage(30).flow(40, 32), no_flow);
  EXPECT_EQ(desert.cover(40, 32), Cover::salt_pan);
}

TEST(Drainage, ADryPitDoesNotCaptureARiverThatCrossesItsDepression) {
  TestTerrain terrain({128, 64, Topology::square, Wrap::none}, [](int x, int y) {
    if (Box{22, 44, 2, 2}.contains({x, y})) return 100;
    if (Box{20, 14, 7, 36}.contains({x, y})) return 187;  // spills at 190 m
    return x < 4 ? -50 : 10 * x + 20 * std::abs(y - 32);
  });
  const Drainage drainage = terrain.run_drainage(500);
  EXPECT_EQ(terrain.cover(22, 44), Cover::lake);
  const auto get_mean_discharge = [&](int column) {
    return compute_mean(Box{column, 0, 1, 64},
                        [&](int x, int y) { return drainage.discharge(x, y); });
  };
  EXPECT_GT(get_mean_discharge(10), 0.25 * get_mean_discharge(30));
}

TEST(Drainage, APlainSlopesToTheSeaAndItsRiversMeander) {
  TestTerrain terrain({512, 256, Topology::square, Wrap::none},
                      [](int x, int) { return x < 4 ? -50 : 1; });
  const Drainage drainage = terrain.run_drainage(1000);
  int step_count = 0;
  for (Cell cell{204, 128}; drainage.flow[cell] != no_flow; ++step_count)
    cell = terrain.grid.find_neighbor(cell, drainage.flow[cell]).value();
  EXPECT_GT(step_count, 280);
  EXPECT_GT(terrain.height(204, 128), terrain.height(50, 128) + 50);
}

TEST(Drainage, AShallowLakeOnALargeRiverSiltsUpInARefinedRelief) {
  const auto get_valley_height = [](int x, int y) {
    if (y == 128 && x >= 100 && x < 104) return 90;  // spills at 99 m
    return x < 4 ? -50 : x + 20 * std::abs(y - 128);
  };
  TestTerrain base({512, 256, Topology::square, Wrap::none}, get_valley_height),
      refined(base.grid, get_valley_height);
  base.run_drainage(2000);
  refined.run_drainage(2000, {.parent_discharge = &refined.discharge});
  EXPECT_EQ(base.cover(101, 128), Cover::lake);
  EXPECT_EQ(refined.cover(101, 128), Cover::land);
}

TEST(Breaching, ALakeLosesItsShallowsAndADryBasinMostOfItsDepth) {
  const auto compute_remaining_depth_m = [](Cover bowl_cover, double radius) {
    TestTerrain terrain({64, 64, Topology::square, Wrap::none},
                        [](int x, int y) { return x < 8 ? -50 : 5 * get_bowl_height(x, y); });
    terrain.cover = find_seas(terrain.domain, terrain.height);
    for_cells(terrain.grid.box(), [&](int x, int y) {
      if (std::hypot(x - 40, y - 32) < radius) terrain.cover(x, y) = bowl_cover;
    });
    const Field<std::uint8_t> carved_flow =
        breach_depressions(terrain.domain, terrain.height, terrain.cover);
    const FilledSurface surface =
        fill_depressions(terrain.domain, terrain.height, terrain.cover, {}, Connectivity::cardinal);
    for_cells_serial(terrain.grid.box(), [&](int x, int y) {
      if (carved_flow(x, y) != no_flow) {
        EXPECT_GE(terrain.height(x, y), 0);
      }
    });
    return decode_flood_height(surface.level(40, 32)) - terrain.height(40, 32);
  };
  // The bowl is 1,450 m deep, and deepens by 300 m per cell toward its center.
  EXPECT_NEAR(compute_remaining_depth_m(Cover::lake, 4.5), 1200, 100);
  EXPECT_NEAR(compute_remaining_depth_m(Cover::salt_pan, 1.2), 600, 100);
}

}  // namespace
}  // namespace worldfarm::test
