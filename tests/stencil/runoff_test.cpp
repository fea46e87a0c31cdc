// Rivers, lakes and erosion after many runoff rounds on synthetic terrain.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "stencil/surface_model.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::test {
namespace {

using namespace hydrology;

TEST(Runoff, TotalRunoffReachesTheSea) {
  for (const Topology topology : topologies) {
    SurfaceModel model({32, 32, topology, Wrap::none}, [](int x, int y) {
      return x == 0 ? -10 : 40 * x + Random(1, "bumps").uniform(y * 32 + x, 0, 15);
    });
    model.run_runoff(200);
    const double total_discharge =
        32 * compute_mean({0, 0, 1, 32}, [&](int x, int y) { return model.get_discharge(x, y); });
    // Each of the 32 steps rounds to 11 bits.
    EXPECT_NEAR(total_discharge / (32 * 32 * compute_round_runoff_m(SurfaceModel::uniform_rain_mm)),
                1, 32 * 0x1p-12);
  }
}

TEST(Runoff, LakeFillsToItsSillAndSpills) {
  // A pit at 100 m within a plateau at 900 m, with one outlet valley at 400 m.
  SurfaceModel model({64, 32, Topology::square, Wrap::none}, [](int x, int y) {
    if (x < 4) return -10;
    if (x >= 20 && x < 26 && std::abs(y - 16) < 3) return 100;
    return x < 20 && y == 16 ? 20 * (x + 1) : 900 + 10 * std::abs(y - 16) + 10 * std::abs(x - 22);
  });
  model.run_runoff(5);
  EXPECT_LT(model.water.lake_depth(22, 16) * lake_depth_unit_m, 100);
  model.run_runoff(300);
  EXPECT_NEAR(model.water.lake_depth(22, 16) * lake_depth_unit_m, 300, 35);
  EXPECT_GT(model.get_discharge(4, 16),
            1000 * compute_round_runoff_m(SurfaceModel::uniform_rain_mm));
}

/// Adds a major river that flows west along row 16, and returns parameters that protect it.
ErosionParams add_major_river(SurfaceModel& model) {
  for (int x = 4; x < model.grid.width; ++x) {
    model.water.discharge(x, 16) = Float16::encode(500);
    model.water.flow_direction(x, 16) = 1;
  }
  return {0.2f, 0.002f, 256};
}

TEST(Runoff, MajorRiverRetainsItsDirectionAndBedInAFlatGorge) {
  SurfaceModel model({64, 32, Topology::square, Wrap::none},
                     [](int x, int y) { return x < 4 ? -10 : 20 + 500 * std::abs(y - 16); });
  model.run_runoff(24, add_major_river(model));
  for (int x = 4; x < 64; ++x) {
    EXPECT_EQ(model.get_discharge(x, 16), 500);
    EXPECT_EQ(model.water.flow_direction(x, 16), 1);
    EXPECT_LE(model.ground.height(x, 16), 20);
  }
}

TEST(Runoff, MinorStreamDoesNotBreachTheBankOfAMajorRiver) {
  // The river flows on a terrace, with a cliff just beyond its southern bank.
  SurfaceModel model({64, 32, Topology::square, Wrap::none}, [](int x, int y) {
    if (x < 4 || y > 17) return -10;
    return y == 16 ? 500 : 600;
  });
  model.run_runoff(24, add_major_river(model));
  EXPECT_LT(model.ground.height(30, 17), 550);
  EXPECT_GT(model.ground.height(30, 17), model.ground.height(30, 16));
}

TEST(Runoff, RoutingIsBiasedTowardALargerStream) {
  // Row 8 can drain north or, with a slightly smaller slope, south into an existing river.
  const auto compute_flow_dy = [](std::uint16_t river_discharge) {
    SurfaceModel model({16, 16, Topology::square, Wrap::x}, [](int, int y) {
      return y == 8 ? 500 : y < 8 ? 400 : 410;
    });
    for (int x = 0; x < 16; ++x) model.water.discharge(x, 9) = river_discharge;
    model.run_runoff(1);
    return model.grid.neighborhood().offsets[model.water.flow_direction(5, 8)].dy;
  };
  EXPECT_EQ(compute_flow_dy(0), -1);
  EXPECT_EQ(compute_flow_dy(Float16::encode(100)), 1);
}

TEST(Runoff, RiversInciseValleysAndDepositSedimentInTheSea) {
  SurfaceModel model({256, 128}, [](int x, int y) {
    return y < 20 ? -200 : 600 + 10 * y + Random(1, "bumps").uniform(y * 256 + x, 0, 30);
  });
  model.run_runoff(256, {7 / 256.0f, 0});
  const float* row = model.ground.height.row(30);
  const auto [valley_floor, ridge] = std::minmax_element(row, row + 256);
  EXPECT_LT(*valley_floor, 400);
  EXPECT_GT(*ridge - *valley_floor, 250);
  EXPECT_GT(*std::max_element(model.ground.height.row(19), model.ground.height.row(19) + 256), -60);
  EXPECT_EQ(model.ground.height(7, 10), -200);
}

}  // namespace
}  // namespace worldfarm::test
