// Worlds for the rendering tests.
#pragma once

#include <algorithm>
#include <cmath>

#include "worldfarm/grid/point_arithmetic.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::test {

/// Points on the synthetic world, in fractions of its width and height.
inline constexpr Point deep_sea{0.05, 0.5}, shelf{0.18, 0.5}, forest{0.3, 0.4}, desert{0.7, 0.4},
    ice_cap{0.3, 0.17}, lake{0.35, 0.72}, salt_pan{0.7, 0.72}, crest{0.5, 0.4};
inline constexpr double river_row = 0.56;

/// One continent with a range down its middle, wet to the west and dry to the east, and frozen in
/// the north. On a square grid, a river runs west from the range to the sea.
inline World make_synthetic_world(const Grid& grid) {
  World world = World::make_zeroed(DomainDecomposition(grid));
  for_cells_serial(grid.box(), [&](int x, int y) {
    const Point position = grid.get_planet_coordinates({x, y});
    const double inland =
        std::min(0.3 - std::abs(position.x - 0.5), 0.38 - std::abs(position.y - 0.5));
    const double range = std::max(0.0, 1 - std::abs(position.x - crest.x) / 0.06);
    const bool is_land = inland > 0, is_wet = position.x < crest.x, is_frozen = position.y < 0.22;
    Cover cover = is_land ? Cover::land : Cover::ocean;
    if (distance(position, lake) < 0.05) cover = Cover::lake;
    if (distance(position, salt_pan) < 0.05) cover = Cover::salt_pan;
    world.cover(x, y) = cover;
    world.elevation(x, y) = float(is_land ? 100 + 3500 * range : inland > -0.05 ? -80 : -4500);
    world.climate.temperature(x, y) = is_frozen ? -20 : 20;
    world.climate.summer_temperature(x, y) = is_frozen ? -500 : 2500;
    world.climate.rain(x, y) = is_wet ? 1800 : 30;
    world.climate.koppen(x, y) = !is_land ? Koppen::sea : is_wet ? Koppen::Cfb : Koppen::BWh;
    world.terrain(x, y) = !is_land      ? Terrain::ocean
                          : range > 0.3 ? Terrain::mountains
                          : is_wet      ? Terrain::forest
                                        : Terrain::desert;
    world.plate(x, y) = is_wet ? 1 : 2;
    world.flow(x, y) = no_flow;
    if (is_land && is_wet && !grid.is_staggered() && y == int(river_row * grid.height)) {
      world.flow(x, y) = 1;
      world.discharge(x, y) = float(2e4 + 1e6 * (crest.x - position.x));
      world.river(x, y) = River::river;
    }
  });
  return world;
}

/// A world from a short simulation.
inline World simulate_world(Size size, Topology topology) {
  SimulationConfig config;
  config.size = size;
  config.topology = topology;
  config.rounds = 30;
  return make_world(config);
}

}  // namespace worldfarm::test
