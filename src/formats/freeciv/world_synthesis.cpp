// A scenario stores only terrain and rivers. The other layers are filled with values typical of
// each terrain, so that the map can be rendered and measured like any world.
#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <ranges>
#include <vector>

#include "scenario.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/connected_components.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::formats::freeciv {
namespace {

constexpr int min_ocean_percent = 10;           // of the total sea area; a smaller sea is inland
constexpr float tile_discharge_m3_per_s = 500;  // added to a river by each of its tiles
constexpr float seasonal_amplitude_c = 8, min_land_height_m = 5, lake_depth_m = 30;

struct TerrainProfile {
  float height_m, temperature_c, rain_mm;
  Koppen koppen;
};

/// Indexed by Terrain.
constexpr std::array<TerrainProfile, terrain_names.size()> terrain_profiles{{
    {-4000, 15, 1000, Koppen::sea}, {-100, 15, 1000, Koppen::sea}, {150, 12, 800, Koppen::Cfb},
    {700, -20, 150, Koppen::EF},    {250, -4, 300, Koppen::ET},    {350, 23, 100, Koppen::BWh},
    {300, 14, 450, Koppen::BSk},    {150, 12, 800, Koppen::Cfb},   {300, 7, 1000, Koppen::Dfb},
    {150, 26, 2400, Koppen::Af},    {30, 18, 1500, Koppen::Cfa},   {1100, 10, 800, Koppen::Cfb},
    {3200, 3, 900, Koppen::Dfc},    {700, -20, 150, Koppen::EF},   {1400, -22, 150, Koppen::EF},
    {1100, -5, 300, Koppen::ET},    {1100, 20, 100, Koppen::BWh},  {1100, 6, 1000, Koppen::Dfb},
    {1100, 23, 2400, Koppen::Af},   {300, 25, 900, Koppen::Aw},    {3200, 5, 900, Koppen::Dfc},
    {-4000, -12, 200, Koppen::sea}, {-100, -12, 200, Koppen::sea}, {150, -12, 200, Koppen::ET},
}};

void fill_cell(const GameMap& map, World& world, Cell cell) {
  const Terrain terrain = map[cell].terrain;
  const TerrainProfile& profile = terrain_profiles[std::size_t(terrain)];
  world.terrain[cell] = terrain;
  world.river[cell] = map[cell].river;
  world.flow[cell] = no_flow;
  world.cover[cell] = is_sea(terrain)     ? Cover::ocean
                      : is_water(terrain) ? Cover::lake
                                          : Cover::land;
  if (get_base_terrain(terrain) == Terrain::mountains) world.landform[cell] = Landform::young_range;
  if (terrain == Terrain::volcano) world.landform[cell] = Landform::volcano;

  float sum = 0, neighbor_count = 0;
  map.for_each_neighbor(cell, map.grid.neighborhood().neighbor_count, [&](Cell neighbor) {
    const float height = terrain_profiles[std::size_t(map[neighbor].terrain)].height_m;
    sum += is_sea(terrain) ? std::min(height, 0.0f) : std::max(height, 0.0f);
    ++neighbor_count;
  });
  const float height = (profile.height_m + sum / neighbor_count) / 2;
  if (is_sea(terrain)) {
    world.elevation[cell] = profile.height_m > -1000 ? profile.height_m + height / 10 : height;
  } else if (is_water(terrain)) {
    world.water_level[cell] = profile.height_m;
    world.elevation[cell] = profile.height_m - lake_depth_m;
  } else {
    world.water_level[cell] = world.elevation[cell] = std::max(height, min_land_height_m);
  }

  climate::Climate& climate = world.climate;
  climate.koppen[cell] = profile.koppen;
  climate.temperature[cell] = profile.temperature_c;
  climate.summer_temperature[cell] =
      std::int16_t(100 * (profile.temperature_c + seasonal_amplitude_c));
  climate.winter_temperature[cell] =
      std::int16_t(100 * (profile.temperature_c - seasonal_amplitude_c));
  climate.rain[cell] = profile.rain_mm;
  climate.summer_rain[cell] = climate.winter_rain[cell] = std::uint16_t(profile.rain_mm / 2);
}

void mark_inland_seas(World& world) {
  const Box& box = world.domain.box();
  Field<std::uint8_t> sea(box);
  for_cells(box, [&](int x, int y) { sea(x, y) = is_sea(world.cover(x, y)) ? 1 : 0; });
  const ConnectedComponents seas(world.domain, sea, Connectivity::full);
  std::int64_t sea_cell_count = 0;
  for (const ConnectedComponents::Component& component : seas.local_components()) {
    sea_cell_count += component.cell_count;
  }
  for_cells(box, [&](int x, int y) {
    if (sea(x, y) != 0 && 100 * seas.local_components()[seas.label(x, y)].cell_count <
                              min_ocean_percent * sea_cell_count) {
      world.cover(x, y) = Cover::inland_sea;
    }
  });
}

/// Routes each river tile to water by the shortest path along its river (breadth-first search). A
/// river that reaches no water drains to its first tile in row-major order.
void trace_rivers(World& world) {
  const Grid& grid = world.grid();
  std::vector<Cell> order;  // downstream first
  std::size_t traced_count = 0;
  const auto is_untraced = [&](Cell cell) {
    return world.river[cell] != River::none && !is_water(world.cover[cell]) &&
           world.discharge[cell] == 0;
  };
  const auto add_river_cell = [&](Cell cell, std::uint8_t flow, std::uint16_t basin) {
    world.flow[cell] = flow;
    world.discharge[cell] = tile_discharge_m3_per_s;
    world.basin[cell] = basin != 0 ? basin : std::uint16_t(mix_bits(grid.index(cell) + 1) | 1U);
    order.push_back(cell);
  };
  const auto add_tributaries = [&](Cell cell) {
    for (int k = 0; k < grid.neighborhood().cardinal_count; ++k) {
      const std::optional<Cell> upstream = grid.find_neighbor(cell, k);
      if (upstream && is_untraced(*upstream)) {
        add_river_cell(*upstream, std::uint8_t(k ^ 1), world.basin[cell]);
      }
    }
  };
  const auto trace_upstream = [&] {
    while (traced_count < order.size()) add_tributaries(order[traced_count++]);
  };
  for_cells_serial(grid.box(), [&](int x, int y) {
    if (is_water(world.cover(x, y))) add_tributaries({x, y});
  });
  trace_upstream();
  for_cells_serial(grid.box(), [&](int x, int y) {
    if (is_untraced({x, y})) add_river_cell({x, y}, no_flow, 0);
    trace_upstream();
  });
  for (const Cell cell : order | std::views::reverse) {
    if (world.flow[cell] == no_flow) continue;
    const std::optional<Cell> downstream = grid.find_neighbor(cell, world.flow[cell]);
    if (downstream && !is_water(world.cover[*downstream])) {
      world.discharge[*downstream] += world.discharge[cell];
    }
  }
}

}  // namespace

World synthesize_world(const GameMap& map) {
  World world = World::make_zeroed(DomainDecomposition(map.grid));
  for_cells(map.grid.box(), [&](int x, int y) { fill_cell(map, world, {x, y}); });
  mark_inland_seas(world);
  trace_rivers(world);
  return world;
}

}  // namespace worldfarm::formats::freeciv
