#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "planet.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::test {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only on allocation failure
const HeightFunction pole_to_pole = make_continent(-75, 75, 130, 230);

/// Adds a north-south mountain range, 3000 m high and 900 km wide at its base.
HeightFunction add_mountain_range(const HeightFunction& ground, double crest_east) {
  return [=](Location location) {
    const float rise = float(std::max(0.0, 1 - std::abs(location.east - crest_east) / 4));
    return ground(location) < 0 ? ocean_m : plain_m + 3000 * rise;
  };
}

TEST(Seasons, TheEquatorIsHotAndWetTheSubtropicsDryAndThePolesFrozen) {
  const Planet planet(pole_to_pole);
  EXPECT_EQ(planet.at(0, 225).koppen, "Af");
  for (const int side : {1, -1}) {
    EXPECT_EQ(planet.at(side * 26, 145).koppen, "BWh");
    EXPECT_EQ(planet.at(side * 55, 180).koppen[0], 'D');
    EXPECT_EQ(planet.at(side * 85, 180).koppen[0], 'E');
  }
}

TEST(Seasons, LowLandAtAPoleLiesUnderAnIceSheet) {
  const Planet planet(get_plain_height);
  EXPECT_EQ(planet.at(86, 180).koppen, "EF");
  EXPECT_GT(planet.at(62, 180).warmest_c, 10);
}

TEST(Seasons, AnIslandUnderTheSubtropicalHighGetsShowers) {
  const Planet planet(make_continent(22, 28, 176, 184)), ocean(get_ocean_height);
  EXPECT_GT(planet.at(25, 180).rain_mm, 2 * ocean.at(25, 180).rain_mm);
}

TEST(Seasons, TheWetTropicsWidenEastwardAcrossAContinent) {
  const Planet planet(pole_to_pole);
  const auto rain_mm = [&](double east) {
    return planet.at(12, east).rain_mm + planet.at(-12, east).rain_mm;
  };
  EXPECT_GT(rain_mm(215), 3 * rain_mm(145));
}

TEST(Seasons, TheRainBeltFollowsTheSun) {
  const Planet planet(get_ocean_height);
  for (const float latitude : {15, -15}) {
    EXPECT_GT(planet.compute_zonal_mean(latitude, &CellClimate::summer_mm),
              1.25 * planet.compute_zonal_mean(latitude, &CellClimate::winter_mm));
  }
}

TEST(Seasons, AnInteriorIsDrierAndMoreSeasonalThanTheWindwardCoast) {
  const Planet planet(pole_to_pole);
  const CellClimate coast = planet.at(50, 131), interior = planet.at(50, 190);
  EXPECT_GT(interior.annual_range_k(), coast.annual_range_k() + 15);
  EXPECT_GT(coast.rain_mm, 1.5 * interior.rain_mm);
}

TEST(Seasons, LandChillsTheSeaDownwindInWinterAndTheSeaThawsTheCoast) {
  const Planet planet(pole_to_pole);
  EXPECT_LT(planet.at(58, 232).coldest_c, planet.at(58, 320).coldest_c - 8);
  EXPECT_GT(planet.at(52, 131).coldest_c, 0);
  EXPECT_LT(planet.at(52, 160).coldest_c, -5);
}

// With zero tilt there are no seasons, so only a current can make one sea warmer than another.
TEST(Seasons, CurrentsCoolSubtropicalWestCoastsAndWarmSubpolarOnes) {
  const Planet planet(pole_to_pole, {.tilt_degrees = 0}),
      ocean(get_ocean_height, {.tilt_degrees = 0});
  const auto get_warming_k = [&](double north, double east) {
    return planet.at(north, east).mean_c - ocean.at(north, east).mean_c;
  };
  for (const int side : {1, -1}) {
    EXPECT_LT(get_warming_k(side * 24, 125), -2);
    EXPECT_GT(get_warming_k(side * 24, 235), 0.5);
    EXPECT_GT(get_warming_k(side * 60, 125), 2);
    EXPECT_LT(get_warming_k(side * 60, 235), -1);
  }
}

TEST(Seasons, HeatedLandDrawsAMonsoonOverItsEquatorwardCoast) {
  const CellClimate coast = Planet(make_continent(18, 60, 120, 240)).at(19, 200);
  const Planet ocean(get_ocean_height);
  EXPECT_GT(coast.summer_mm, 1.2 * ocean.compute_zonal_mean(19, &CellClimate::summer_mm));
  EXPECT_GT(coast.summer_mm, 4 * coast.winter_mm);
}

TEST(Seasons, APlateauStrengthensTheMonsoon) {
  const HeightFunction lowland = make_continent(15, 60, 100, 240),
                       plateau = make_continent(28, 40, 180, 205);
  const Planet low(lowland),
      high([&](Location location) { return plateau(location) > 0 ? 4500 : lowland(location); });
  EXPECT_GT(high.at(24, 205).summer_mm, 1.5 * low.at(24, 205).summer_mm);
}

TEST(Seasons, RainShadowLiesDownwindOfARange) {
  for (const Topology topology : {Topology::square, Topology::iso_hex}) {
    const Grid grid = topology == Topology::square ? Grid{360, 180} : Grid{256, 440, topology};
    const Planet flat(pole_to_pole, {}, grid),
        west(add_mountain_range(pole_to_pole, 140), {}, grid),
        east(add_mountain_range(pole_to_pole, 220), {}, grid);
    EXPECT_GT(west.at(50, 137).rain_mm, flat.at(50, 137).rain_mm);  // in the westerlies
    EXPECT_LT(west.at(50, 143).rain_mm, 0.6 * flat.at(50, 143).rain_mm);
    EXPECT_LT(west.at(50, 152).rain_mm, 0.8 * flat.at(50, 152).rain_mm);
    EXPECT_GT(east.at(-8, 222).rain_mm, 2 * east.at(-8, 217).rain_mm);  // in the trade winds
  }
}

TEST(Seasons, TheSeaBreezeWetsASmallIslandsShores) {
  const Planet island(make_continent(-2, 2, 179, 181)), ocean(get_ocean_height);
  EXPECT_GT(island.at(0, 180).rain_mm, 1.2 * ocean.at(0, 180).rain_mm);
}

TEST(Seasons, HighGroundIsCold) {
  const Planet planet(add_mountain_range(pole_to_pole, 180));
  EXPECT_NEAR(planet.at(0, 190).mean_c - planet.at(0, 180).mean_c, 15, 3);
}

TEST(Seasons, TiltCausesSeasonsAndExtremeTiltWarmsThePoles) {
  const Planet zero_tilt(pole_to_pole, {.tilt_degrees = 0}), earth_tilt(pole_to_pole),
      high_tilt(pole_to_pole, {.tilt_degrees = 45}),
      max_tilt(get_ocean_height, {.tilt_degrees = 90});
  EXPECT_EQ(zero_tilt.at(50, 180).annual_range_k(), 0);
  EXPECT_EQ(zero_tilt.at(12, 180).summer_mm, zero_tilt.at(12, 180).winter_mm);
  EXPECT_GT(high_tilt.at(50, 180).annual_range_k(), earth_tilt.at(50, 180).annual_range_k() + 15);
  EXPECT_GT(max_tilt.at(85, 0).mean_c, max_tilt.at(0, 0).mean_c + 5);
}

TEST(Seasons, WarmthAndWetnessAffectAllLatitudes) {
  const Planet baseline(pole_to_pole), cold(pole_to_pole, {.warmth = 0.2}),
      wet(pole_to_pole, {.wetness = 0.8});
  for (const float latitude : {0, 30, 60}) {
    EXPECT_LT(cold.compute_zonal_mean(latitude, &CellClimate::mean_c),
              baseline.compute_zonal_mean(latitude, &CellClimate::mean_c) - 5);
    EXPECT_GT(wet.compute_zonal_mean(latitude, &CellClimate::rain_mm),
              1.5 * baseline.compute_zonal_mean(latitude, &CellClimate::rain_mm));
  }
}

TEST(Seasons, RainforestFollowsTheCurvedEquatorBetweenPointPoles) {
  const Planet planet(get_ocean_height, {}, {128, 256, Topology::iso_hex, Wrap::xy});
  int equator_cell_count = 0;
  for_cells_serial(planet.grid.box(), [&](int x, int y) {
    const float degrees =
        std::abs(planet.grid.compute_latitude(planet.grid.get_planet_coordinates({x, y})));
    const CellClimate cell_climate = planet[{x, y}];
    equator_cell_count += degrees < 2 ? 1 : 0;
    ASSERT_TRUE(degrees > 2 || cell_climate.koppen == "Af") << x << ',' << y;
    ASSERT_TRUE(degrees < 80 || cell_climate.koppen[0] == 'E') << x << ',' << y;
  });
  EXPECT_GT(equator_cell_count, 500);
}

TEST(Seasons, WesterliesCircleAPointPole) {
  // The north pole is at (45, 90). Seen from above, westerlies circle it counterclockwise.
  const HeightFunction ring = [](Location location) {
    const float rise = float(std::max(0.0, 1 - std::abs(location.east - 90) / 5));
    return rise > 0 ? 3000 * rise : ocean_m;
  };
  const Planet planet(ring, {}, {256, 256, Topology::square, Wrap::xy});
  EXPECT_GT(planet.at(20, 88).rain_mm, 1.5 * planet.at(20, 92).rain_mm);
  EXPECT_GT(planet.at(70, 92).rain_mm, 1.5 * planet.at(70, 88).rain_mm);
}

TEST(Seasons, LandAcrossTheEdgeMattersOnlyIfTheMapWraps) {
  const HeightFunction east_end = make_continent(-75, 75, 260, 360);
  const Planet wrapped(east_end), bounded(east_end, {}, {360, 180, Topology::square, Wrap::none});
  EXPECT_LT(wrapped.at(55, 1).coldest_c, bounded.at(55, 1).coldest_c - 8);
}

TEST(Seasons, BeltsVaryWithLongitudeAndSeed) {
  const Planet one(get_ocean_height, {.seed = 1}), other(get_ocean_height, {.seed = 2});
  const auto [min_rain, max_rain] =
      std::minmax_element(one.climate.rain.row(75), one.climate.rain.row(75) + 360);
  EXPECT_GT(*max_rain, 1.3 * *min_rain);
  EXPECT_NE(one.at(15, 0).rain_mm, other.at(15, 0).rain_mm);
}

}  // namespace
}  // namespace worldfarm::test
