// Terrain classification, rivers and statistics.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "support/shell.hpp"
#include "worldfarm/classify/classify.hpp"
#include "worldfarm/classify/statistics.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm {
namespace {

using StatisticsMap = std::map<std::string, double>;

StatisticsMap compute_statistics_map(const World& world) {
  const Statistics all = classify::compute_statistics(world);
  return {all.begin(), all.end()};
}

SimulationConfig make_freeciv_config() {
  SimulationConfig config;
  config.size = {64, 128};
  config.topology = Topology::iso_hex;
  return config;
}

StatisticsMap compute_statistics_with(double SimulationConfig::* setting, double value) {
  SimulationConfig config = make_freeciv_config();
  config.*setting = value;
  return compute_statistics_map(make_world(config));
}

/// Returns temperate, flat land at 100 m where `is_land(x, y)`, in a sea that is 1,000 m deep.
template <class IsLand>
World make_flat_world(const Grid& grid, const IsLand& is_land) {
  World world = World::make_zeroed(DomainDecomposition(grid));
  for_cells_serial(grid.box(), [&](int x, int y) {
    const bool land = is_land(x, y);
    world.cover(x, y) = land ? Cover::land : Cover::ocean;
    world.terrain(x, y) = land ? Terrain::plains : Terrain::ocean;
    world.elevation(x, y) = land ? 100 : -1000;
    world.water_level(x, y) = land ? 100 : 0;
  });
  world.flow.fill(no_flow);
  world.climate.temperature.fill(12);
  world.climate.summer_temperature.fill(2000);
  world.climate.winter_temperature.fill(400);
  world.climate.rain.fill(700);
  world.climate.koppen.fill(Koppen::Cfb);
  return world;
}

World make_all_land_world() {
  return make_flat_world({96, 96}, [](int, int) { return true; });
}

double compute_terrain_fraction(const World& world, Box box, const std::set<Terrain>& terrains) {
  double count = 0;
  for_cells_serial(box,
                   [&](int x, int y) { count += terrains.contains(world.terrain(x, y)) ? 1 : 0; });
  return count / double(box.cell_count());
}

TEST(Terrain, FractionsMatchTheSettingsWithinOnePercent) {
  for (const double hills : {0.0, 0.12, 0.3, 0.75, 1.0}) {
    StatisticsMap statistics = compute_statistics_with(&SimulationConfig::hills, hills);
    EXPECT_NEAR(statistics.at("hills_share") + statistics.at("mountains_share"), hills, 0.01);
    EXPECT_NEAR(statistics.at("mountains_share"), hills / 3, 0.01);
  }
  for (const double land : {0.0, 0.05, 0.33, 0.95, 1.0}) {
    StatisticsMap statistics = compute_statistics_with(&SimulationConfig::land, land);
    EXPECT_NEAR(statistics.at("land_share"), land, 0.01);
    EXPECT_NEAR(statistics.at("hills_share"), land > 0 ? 0.2 : 0, 0.01);
  }
}

TEST(Terrain, FractionsAreMetOnFlatGround) {
  World world = make_all_land_world();
  classify::classify_world(world, {});
  EXPECT_NEAR(compute_statistics_map(world).at("mountains_share"), 0.1, 0.01);
  EXPECT_EQ(compute_statistics_map(world).at("river_share"), 0);
}

TEST(Terrain, WarmthReducesPolarTerrainAndIncreasesDesert) {
  StatisticsMap previous = compute_statistics_with(&SimulationConfig::warmth, 0.1);
  for (const double warmth : {0.5, 0.9}) {
    StatisticsMap current = compute_statistics_with(&SimulationConfig::warmth, warmth);
    EXPECT_LT(current.at("glacier_share") + current.at("tundra_share"),
              previous.at("glacier_share") + previous.at("tundra_share"));
    EXPECT_GT(current.at("desert_share"), previous.at("desert_share"));
    EXPECT_GT(previous.at("desert_share"), 0);
    previous = current;
  }
}

TEST(Terrain, WetnessReducesDesertAndIncreasesSwampForestAndRivers) {
  StatisticsMap previous = compute_statistics_with(&SimulationConfig::wetness, 0.1);
  for (const double wetness : {0.5, 0.9}) {
    StatisticsMap current = compute_statistics_with(&SimulationConfig::wetness, wetness);
    EXPECT_LT(current.at("desert_share"), previous.at("desert_share"));
    EXPECT_GT(current.at("swamp_share"), previous.at("swamp_share"));
    EXPECT_GT(current.at("forest_share") + current.at("jungle_share"),
              previous.at("forest_share") + previous.at("jungle_share"));
    EXPECT_GT(current.at("river_share"), previous.at("river_share"));
    previous = current;
  }
}

TEST(Terrain, RuggedRangeScoresHigherThanAPlateauOfEqualHeight) {
  World world = make_all_land_world();
  const Box plateau{10, 10, 30, 70}, range{60, 10, 8, 70};
  for_cells_serial(plateau, [&](int x, int y) { world.water_level(x, y) = 2000; });
  for_cells_serial(range,
                   [&](int x, int y) { world.water_level(x, y) = (x + y) % 2 == 0 ? 2000 : 1400; });
  classify::classify_world(world, {.hills = 0.15});
  EXPECT_GT(compute_terrain_fraction(world, range, {Terrain::mountains}), 0.45);
  EXPECT_EQ(compute_terrain_fraction(world, plateau.expand(-2, -2), {Terrain::mountains}), 0);
}

TEST(Terrain, ClimateDeterminesLowlandTerrain) {
  World world = make_all_land_world();
  const auto get_band = [](int band_index) { return Box{0, 8 * band_index, 96, 8}; };
  const auto set_band_climate = [&](int band_index, int summer_c, int winter_c, float rain) {
    for_cells_serial(get_band(band_index), [&](int x, int y) {
      world.climate.summer_temperature(x, y) = std::int16_t(100 * summer_c);
      world.climate.winter_temperature(x, y) = std::int16_t(100 * winter_c);
      world.climate.rain(x, y) = rain;
    });
  };
  set_band_climate(0, -8, -30, 200);
  set_band_climate(1, 5, -20, 300);
  set_band_climate(2, 25, 5, 30);
  set_band_climate(3, 20, 0, 3000);
  set_band_climate(4, 28, 24, 3000);
  classify::classify_world(world, {.hills = 0});
  EXPECT_GT(compute_terrain_fraction(world, get_band(0), {Terrain::glacier}), 0.95);
  EXPECT_GT(compute_terrain_fraction(world, get_band(1), {Terrain::tundra}), 0.95);
  EXPECT_GT(compute_terrain_fraction(world, get_band(2), {Terrain::desert}), 0.95);
  EXPECT_GT(compute_terrain_fraction(world, get_band(3), {Terrain::forest, Terrain::swamp}), 0.95);
  EXPECT_GT(compute_terrain_fraction(world, get_band(4), {Terrain::jungle, Terrain::swamp}), 0.95);
}

TEST(Terrain, RiverIncreasesMoistureOnItsBanks) {
  World world = make_all_land_world();
  for (int x = 0; x < 96; ++x) {
    world.discharge(x, 40) = 1000;
    world.flow(x, 40) = 0;
  }
  classify::classify_world(world, {.hills = 0});
  const auto compute_wet_fraction = [&](Box box) {
    return compute_terrain_fraction(world, box, {Terrain::forest, Terrain::swamp});
  };
  EXPECT_GT(compute_wet_fraction({0, 40, 96, 1}), compute_wet_fraction({0, 41, 96, 1}));
  EXPECT_GT(compute_wet_fraction({0, 41, 96, 1}), compute_wet_fraction({0, 50, 96, 40}) + 0.15);
}

TEST(Terrain, AThirdOfTheSeaAndAlmostAllCoastsAreShallow) {
  SimulationConfig config;
  config.size = {192, 96};
  const World world = make_world(config);
  double sea_count = 0, shallow_count = 0, coastal_count = 0, deep_coastal_count = 0;
  for_cells_serial(world.grid().box(), [&](int x, int y) {
    if (!is_sea(world.terrain(x, y))) return;
    bool is_coastal = false;
    for (int k = 0; k < world.grid().neighborhood().neighbor_count; ++k) {
      const auto neighbor = world.grid().find_neighbor({x, y}, k);
      is_coastal |= neighbor && !is_water(world.terrain[*neighbor]);
    }
    const bool is_deep = world.terrain(x, y) == Terrain::deep_ocean;
    ++sea_count;
    shallow_count += is_deep ? 0 : 1;
    coastal_count += is_coastal ? 1 : 0;
    deep_coastal_count += is_coastal && is_deep ? 1 : 0;
  });
  EXPECT_NEAR(shallow_count / sea_count, 1 / 3.0, 0.01);
  EXPECT_GT(deep_coastal_count, 0);
  EXPECT_LT(deep_coastal_count / coastal_count, 0.05);
}

TEST(Terrain, ExtendedTypesOnlySubdivideTheBasicTypes) {
  SimulationConfig config = make_freeciv_config();
  config.size = {96, 192};
  const World basic = make_world(config);
  config.extended = true;
  const World extended = make_world(config);
  std::set<Terrain> terrains;
  int big_river_count = 0;
  for_cells_serial(basic.grid().box(), [&](int x, int y) {
    ASSERT_EQ(get_base_terrain(extended.terrain(x, y)), basic.terrain(x, y));
    ASSERT_EQ(std::min(extended.river(x, y), River::river), basic.river(x, y));
    terrains.insert(extended.terrain(x, y));
    big_river_count += extended.river(x, y) == River::big_river ? 1 : 0;
  });
  using enum Terrain;
  for (const Terrain terrain : {tundra_hills, desert_hills, forest_hills, jungle_hills, savanna,
                                volcano, icy_ocean, icy_deep_ocean}) {
    EXPECT_TRUE(terrains.contains(terrain)) << terrain_names[int(terrain)];
  }
  EXPECT_GT(big_river_count, 0);
}

TEST(Terrain, WindowUsesThePlanetsThresholds) {
  World planet = make_all_land_world(), lowlands = make_all_land_world();
  for_cells_serial({0, 0, 96, 48}, [&](int x, int y) { planet.water_level(x, y) = 3000; });
  classify::classify_window(lowlands, {}, classify::classify_world(planet, {}));
  EXPECT_EQ(compute_terrain_fraction(lowlands, lowlands.grid().box(),
                                     {Terrain::hills, Terrain::mountains}),
            0);
}

TEST(Rivers, AreContinuousToTheSeaALakeOrAPanOnEveryGrid) {
  SimulationConfig config = make_freeciv_config();
  for (int grid_index = 0; grid_index < 12; ++grid_index) {
    config.seed = grid_index;
    config.topology = Topology(grid_index / 3);
    config.wrap = Wrap(grid_index % 3);
    const World world = make_world(config);
    for_cells_serial(world.grid().box(), [&](int x, int y) {
      if (world.river(x, y) == River::none) return;
      Cell cell{x, y};
      for (int step_count = 0; world.cover[cell] == Cover::land; ++step_count) {
        ASSERT_NE(world.river[cell], River::none);
        ASSERT_LT(world.flow[cell], world.grid().neighborhood().cardinal_count);
        ASSERT_LT(step_count, world.grid().cell_count());
        cell = world.grid().find_neighbor(cell, world.flow[cell]).value();
      }
    });
    EXPECT_GT(compute_statistics_map(world).at("river_share"), 0.04);
    EXPECT_LT(compute_statistics_map(world).at("river_share"), 0.15);
  }
}

TEST(Statistics, MatchASyntheticWorld) {
  const Box west{2, 4, 20, 20}, east{30, 4, 10, 10}, islet{50, 20, 2, 1};
  World world = make_flat_world({64, 32}, [&](int x, int y) {
    return west.contains({x, y}) || east.contains({x, y}) || islet.contains({x, y});
  });
  world.cover(10, 10) = Cover::lake;
  world.terrain(10, 10) = Terrain::lake;
  world.elevation(35, 8) = 4321;
  for (int x = 5; x < west.right(); ++x) {  // a river that flows east through the lake
    world.flow(x, 10) = 0;
    world.river(x, 10) = x == 10 ? River::none : River::river;
  }
  StatisticsMap statistics = compute_statistics_map(world);
  const double step_km = Geometry(world.grid()).resolution_km();
  EXPECT_EQ(statistics.at("continents"), 2);
  EXPECT_EQ(statistics.at("islands"), 1);
  EXPECT_EQ(statistics.at("lakes"), 1);
  EXPECT_EQ(statistics.at("inland_seas"), 0);
  EXPECT_EQ(statistics.at("highest_peak_m"), 4321);
  EXPECT_DOUBLE_EQ(statistics.at("largest_landmass"), 399.0 / 501);
  EXPECT_NEAR(statistics.at("coast_km"), (80 + 40 + 6) * step_km, 1);
  EXPECT_NEAR(statistics.at("longest_river_km"), 17 * step_km, 1);
  EXPECT_EQ(statistics.at("plains_share"), 1);
  EXPECT_EQ(statistics.size(), classify::get_statistic_names().size());
}

TEST(Statistics, CircumnavigationRequiresALoopAroundThePlanet) {
  const auto can_circumnavigate = [](Wrap wrap, auto is_land) {
    return compute_statistics_map(make_flat_world({32, 32, Topology::square, wrap}, is_land))
               .at("sail_round") != 0;
  };
  const auto wall = [](int x, int) { return x == 12; };
  const auto strait = [](int x, int y) { return x == 12 && y != 20; };
  EXPECT_FALSE(can_circumnavigate(Wrap::x, wall));
  EXPECT_FALSE(can_circumnavigate(Wrap::xy, wall));
  EXPECT_FALSE(can_circumnavigate(Wrap::x, [](int x, int) { return x == 0; }));
  EXPECT_FALSE(can_circumnavigate(Wrap::none, strait));
  EXPECT_TRUE(can_circumnavigate(Wrap::x, strait));
  // A spiral channel reaches both edges, but is not a closed loop.
  const auto spiral = [](int x, int y) { return y != 4 + x / 4; };
  EXPECT_FALSE(can_circumnavigate(Wrap::x, spiral));
  EXPECT_TRUE(can_circumnavigate(Wrap::xy, [](int x, int y) { return y != x; }));
}

TEST(Statistics, AreIndependentOfTheRankCount) {
  test::Sandbox().expect_script_passes("classify/scripts/rank_invariance.sh");
}

}  // namespace
}  // namespace worldfarm
