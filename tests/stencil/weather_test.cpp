// Rainfall patterns after many weather rounds on synthetic terrain.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "stencil/surface_model.hpp"

namespace worldfarm::test {
namespace {

// On this grid the westerlies blow along row 32 and the trade winds along row 54.
constexpr Grid planet{256, 128};

TEST(Weather, RainShadowLiesDownwindOfARidge) {
  SurfaceModel model(planet, [](int x, int) {
    return x < 100 || x > 140 ? -1000 : std::max(50, 3500 - 900 * std::abs(x - 120));
  });
  model.run_weather(300);
  EXPECT_GT(model.compute_mean_rain({115, 30, 5, 4}), 3 * model.compute_mean_rain({123, 30, 5, 4}));
  EXPECT_GT(model.compute_mean_rain({121, 52, 5, 4}), 3 * model.compute_mean_rain({113, 52, 5, 4}));
}

TEST(Weather, RainPeaksOnWindwardCoastsAndSeaBreezeReachesLeeCoasts) {
  SurfaceModel model(planet, [](int x, int) { return x < 80 || x >= 180 ? -1000 : 50; });
  model.run_weather(600);
  EXPECT_GT(model.compute_mean_rain({80, 30, 3, 4}),
            1.3 * model.compute_mean_rain({165, 30, 3, 4}));
  EXPECT_GT(model.compute_mean_rain({179, 30, 1, 4}), model.compute_mean_rain({172, 30, 1, 4}));
}

TEST(Weather, RiverBankEvaporationIncreasesRain) {
  const auto compute_rain = [](std::uint16_t discharge) {
    SurfaceModel model(planet, [](int, int) { return 50; });
    model.water.discharge.fill(discharge);
    model.run_weather(200);
    return model.compute_mean_rain(planet.box());
  };
  EXPECT_GT(compute_rain(61'000), 1.2 * compute_rain(0));
}

TEST(Weather, RainMaximumFollowsTheCurvedEquatorWithPointPoles) {
  SurfaceModel model({256, 128, Topology::square, Wrap::xy}, [](int, int) { return -1000; });
  model.run_weather(100);
  for (int y = 0; y < 128; y += 8) {
    const std::uint16_t* row = model.atmosphere.rain_mm.row(y);
    const int wettest_column = int(std::max_element(row, row + 256) - row);
    EXPECT_LT(std::abs(model.grid.compute_latitude(
                  model.grid.get_planet_coordinates({wettest_column, y}))),
              8);
  }
}

}  // namespace
}  // namespace worldfarm::test
