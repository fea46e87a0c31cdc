// Invariants of every finished world.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <utility>

#include "support/grids.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/parallel/connected_components.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

SimulationConfig make_config(const Grid& grid, std::uint64_t seed) {
  SimulationConfig config;
  config.seed = seed;
  config.size = grid.size();
  config.topology = grid.topology;
  config.wrap = grid.wrap;
  return config;
}

double compute_land_fraction(const World& world, Box box) {
  return compute_mean(box, [&](int x, int y) { return !is_sea(world.cover(x, y)); });
}

void expect_water_runs_downhill(const World& world, bool edges_drain = false) {
  const Grid& grid = world.grid();
  for (std::int64_t i = 0; i < grid.cell_count(); ++i) {
    Cell cell = grid.cell(i);
    ASSERT_TRUE(
        std::isfinite(world.elevation[cell] + world.discharge[cell] + world.climate.rain[cell]));
    ASSERT_EQ(is_sea(world.cover[cell]), world.elevation[cell] < 0);
    for (std::int64_t steps = 0; world.flow[cell] != no_flow; ++steps) {
      ASSERT_LT(steps, grid.cell_count());
      ASSERT_LT(world.flow[cell], grid.neighborhood().cardinal_count);
      const Cell receiver = grid.find_neighbor(cell, world.flow[cell]).value();
      ASSERT_LE(world.water_level[receiver], world.water_level[cell]);
      ASSERT_GE(world.discharge[receiver], world.discharge[cell]);
      cell = receiver;
    }
    ASSERT_TRUE(world.cover[cell] != Cover::land ||
                (edges_drain && !grid.box().expand(-1, -1).contains(cell)));
  }
}

TEST(World, RandomSettingsGiveTheRequestedLandOneOceanAndDownhillRivers) {
  const Random random(5, "settings");
  for (int draw = 0; draw < 120; ++draw) {
    const Random stream = random.derive_stream(draw);
    const Size size{16 + int(stream.uniform_int(0, 60)), 16 + 2 * int(stream.uniform_int(1, 25))};
    SimulationConfig config = make_config(make_all_grids(size)[draw % 12], draw);
    const auto draw_fraction = [&](int index) {
      return std::clamp(stream.uniform(index, -0.15f, 1.15f), 0.0f, 1.0f);
    };
    config.land = draw_fraction(2);
    config.warmth = draw_fraction(3);
    config.wetness = draw_fraction(4);
    config.islands = draw_fraction(5);
    config.tilt_degrees = 90 * draw_fraction(6);
    if (draw % 31 == 0) config.size = {300, 150};  // fine enough for deltas
    if (draw % 5 == 0) config.rounds = int(stream.uniform_int(7, 3));
    if (draw % 7 == 0)
      config.base = std::exchange(config.size, {config.size.width * 2, config.size.height * 2});
    SCOPED_TRACE(std::format("draw {}, land {}", draw, config.land));
    const World world = make_world(config);
    EXPECT_NEAR(compute_land_fraction(world, world.grid().box()), config.land, 0.01);
    const auto sea = make_field(
        world.grid().box(), [&](int x, int y) { return std::uint8_t{is_sea(world.cover(x, y))}; });
    EXPECT_LE(ConnectedComponents(world.domain, sea, Connectivity::full).local_components().size(),
              1U);
    expect_water_runs_downhill(world);
  }
}

TEST(World, CenteringPutsTheEdgeInTheOcean) {
  double centered = 0, uncentered = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    SimulationConfig config = make_config({96, 48}, seed);
    centered += compute_land_fraction(make_world(config), {0, 0, 1, 48});
    config.center = false;
    uncentered += compute_land_fraction(make_world(config), {0, 0, 1, 48});
  }
  EXPECT_LT(centered, uncentered / 3);
}

TEST(Refinement, PreservesTheLandMaskOnEveryGrid) {
  for (const Grid& grid : make_all_grids({96, 64})) {
    SimulationConfig config = make_config(grid, 2);
    const World base = make_world(config);
    config.base = std::exchange(config.size, {288, 192});
    const World fine = make_world(config);
    EXPECT_GT(compute_mean(grid.box(),
                           [&](int x, int y) {
                             const Point position = grid.get_position({x, y});
                             return is_sea(base.cover(x, y)) ==
                                    is_sea(fine.cover[fine.grid().find_nearest_cell(
                                        {3 * position.x, 3 * position.y})]);
                           }),
              0.93);
  }
}

TEST(Refinement, WindowInheritsInflowingRivers) {
  SimulationConfig config = make_config({128, 64}, 4);
  config.land = 0.7;
  const World planet = make_world(config);
  // Selects the window with the largest inflow from the west.
  Box window;
  float inflow = 0;
  for_cells_serial({1, 1, 110, 46}, [&](int x, int y) {
    if (planet.flow(x - 1, y + 8) == 0 && planet.cover(x, y + 8) == Cover::land &&
        planet.discharge(x - 1, y + 8) > inflow) {
      inflow = planet.discharge(x - 1, y + 8);
      window = {x, y, 16, 16};
    }
  });
  config.base = std::exchange(config.size, {64, 64});
  config.window = window;
  const World refined_window = make_world(config);
  float max_edge_discharge = 0;
  for (int y = 28; y < 40; ++y)
    max_edge_discharge = std::max(max_edge_discharge, refined_window.discharge(0, y));
  EXPECT_GE(max_edge_discharge, inflow);
  EXPECT_NEAR(compute_land_fraction(refined_window, refined_window.grid().box()),
              compute_land_fraction(planet, window), 0.08);
  EXPECT_NEAR(compute_mean(refined_window.grid().box(),
                           [&](int x, int y) { return refined_window.climate.temperature(x, y); }),
              compute_mean(window, [&](int x, int y) { return planet.climate.temperature(x, y); }),
              1.5);
  expect_water_runs_downhill(refined_window, true);
}

TEST(Refinement, RejectsADifferentAspectRatioOrASmallerSize) {
  SimulationConfig config = make_config({300, 300}, 1);
  config.base = {128, 64};
  EXPECT_THROW(plan_stages(config), UsageError);
  config.size = {64, 32};
  EXPECT_THROW(plan_stages(config), UsageError);
}

}  // namespace
}  // namespace worldfarm::test
