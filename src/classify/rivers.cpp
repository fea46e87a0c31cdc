// The cells with the highest discharge are rivers. On land, discharge never decreases downstream,
// and trimming removes only source cells, so every river is continuous to the sea, a lake or a salt
// pan.
#include "worldfarm/classify/rivers.hpp"

#include <algorithm>
#include <utility>

#include "context.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::classify {
namespace {

constexpr float reference_cell_count = 64 * 128;   // a typical Freeciv map
constexpr double reference_river_fraction = 0.17;  // of its land, before trimming, at wetness 0.5
constexpr double max_river_fraction = 0.25;
constexpr double big_river_fraction = 0.2;
constexpr int trimming_pass_count = 5;

/// Whether `cell` is a river source that should be removed: the river is one cell long, or the cell
/// touches a larger river, to which the game would draw a connection.
bool is_spurious_source(const World& world, const Neighborhood& neighborhood, Cell cell) {
  bool is_spurious = false;
  for (int k = 0; k < neighborhood.cardinal_count; ++k) {
    const Cell neighbor = get_neighbor(neighborhood, cell, k);
    const bool is_river = world.river[neighbor] != River::none;
    if (k == world.flow[cell]) {
      is_spurious |= !is_river;
    } else if (is_lake(world.cover[neighbor]) || (is_river && world.flow[neighbor] == (k ^ 1))) {
      return false;
    } else {
      is_spurious |= is_river && world.discharge[neighbor] >= world.discharge[cell];
    }
  }
  return is_spurious;
}

void trim_sources(World& world) {
  const Neighborhood& neighborhood = world.grid().neighborhood();
  auto trimmed = Field<River>::with_fixed_boundary(world.domain.box(), River::none);
  for_cells(world.domain.box(), [&](int x, int y) {
    const River river = world.river(x, y);
    if (river != River::none && !is_spurious_source(world, neighborhood, {x, y}))
      trimmed(x, y) = river;
  });
  world.river = std::move(trimmed);
  world.domain.exchange(world.river);
}

}  // namespace

double get_river_fraction(const Grid& grid, double wetness) {
  const auto relative_cell_count =
      float(planet_area_km2 / Geometry(grid).mean_cell_area_km2()) / reference_cell_count;
  const double fraction =
      reference_river_fraction * exact::pow(exact::max(relative_cell_count, 1), -0.3f);
  return std::min(fraction * (0.3 + 1.4 * wetness), max_river_fraction);
}

void classify_rivers(Context& context) {
  World& world = context.world;
  for_cells(world.domain.box(), [&](int x, int y) {
    context.score(x, y) = world.cover(x, y) == Cover::land ? world.discharge(x, y) : no_score;
  });
  const double fraction = get_river_fraction(world.grid(), context.params.wetness);
  context.compute_thresholds(
      {{&Thresholds::river_m3_per_s, 1 - fraction},
       {&Thresholds::big_river_m3_per_s, 1 - fraction * big_river_fraction}});
  const Thresholds& thresholds = context.thresholds;
  // A window shows the streams that an entire planet at its resolution would show.
  const auto resolution_km = float(Geometry(world.grid()).resolution_km());
  const float min_discharge =
      thresholds.river_m3_per_s * (resolution_km / thresholds.resolution_km);
  for_cells(world.domain.box(), [&](int x, int y) {
    const float discharge = context.score(x, y);
    if (!(discharge > min_discharge)) return;
    const bool is_big = context.params.extended && discharge > thresholds.big_river_m3_per_s;
    world.river(x, y) = is_big ? River::big_river : River::river;
  });
  world.domain.exchange(world.river);
  for (int pass = 0; pass < trimming_pass_count; ++pass) trim_sources(world);
}

}  // namespace worldfarm::classify
