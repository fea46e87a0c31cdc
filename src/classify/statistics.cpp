#include "worldfarm/classify/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "circumnavigation.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/connected_components.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::classify {
namespace {

constexpr int min_continent_percent = 3;  // of the dry land

/// The classes whose connected components are counted.
enum SurfaceClass : std::uint8_t { ocean_seam, dry_land, ocean, inland_sea, lake };

/// Totals over the entire map.
struct Totals {
  std::array<std::int64_t, terrain_names.size()> terrain_counts{};
  std::int64_t dry_cell_count = 0, sea_cell_count = 0, river_cell_count = 0, coast_edge_count = 0;
  std::int64_t peak_m = 0, longest_river_cells = 0, largest_landmass_cells = 0;
  std::int64_t continent_count = 0, island_count = 0, lake_count = 0, inland_sea_count = 0;
  bool is_circumnavigable = false;
};

void count_cells(const World& world, const Field<std::uint8_t>& surface_classes, Totals& totals) {
  constexpr std::array summed_members{&Totals::dry_cell_count, &Totals::sea_cell_count,
                                      &Totals::river_cell_count, &Totals::coast_edge_count};
  const Neighborhood& neighborhood = world.grid().neighborhood();
  const Box& box = world.domain.box();
  std::mutex mutex;
  for_row_ranges(box, [&](RowRange band) {
    Totals band_totals;
    float peak_m = 0;
    for_cells_serial({box.x, band.begin, box.width, band.end - band.begin}, [&](int x, int y) {
      ++band_totals.terrain_counts[std::size_t(world.terrain(x, y))];
      if (is_sea(world.cover(x, y))) ++band_totals.sea_cell_count;
      if (surface_classes(x, y) != dry_land) return;
      ++band_totals.dry_cell_count;
      if (world.river(x, y) != River::none) ++band_totals.river_cell_count;
      peak_m = std::max(peak_m, world.elevation(x, y));
      for (int k = 0; k < neighborhood.cardinal_count; ++k) {
        const std::uint8_t neighbor_class = surface_classes[get_neighbor(neighborhood, {x, y}, k)];
        if (neighbor_class != dry_land && neighbor_class != lake) ++band_totals.coast_edge_count;
      }
    });
    const std::scoped_lock lock(mutex);
    std::ranges::transform(totals.terrain_counts, band_totals.terrain_counts,
                           totals.terrain_counts.begin(), std::plus{});
    for (const auto member : summed_members) totals.*member += band_totals.*member;
    totals.peak_m = std::max<std::int64_t>(totals.peak_m, std::llround(peak_m));
  });
  const Communicator& communicator = world.domain.communicator();
  communicator.allreduce_sum(totals.terrain_counts);
  for (const auto member : summed_members)
    totals.*member = communicator.allreduce_sum(totals.*member);
  totals.peak_m = communicator.allreduce_max(totals.peak_m);
}

/// Column 0 of the ocean gets a class of its own, so that no ocean component spans the seam.
Field<std::uint8_t> classify_surface(const World& world) {
  auto surface_classes = Field<std::uint8_t>::with_fixed_boundary(world.domain.box(), dry_land);
  for_cells(world.domain.box(), [&](int x, int y) {
    const Cover cover = world.cover(x, y);
    if (cover == Cover::ocean) surface_classes(x, y) = x == 0 ? ocean_seam : ocean;
    if (cover == Cover::inland_sea) surface_classes(x, y) = inland_sea;
    if (is_lake(cover)) surface_classes(x, y) = lake;
  });
  world.domain.exchange(surface_classes);
  return surface_classes;
}

void count_components(const World& world, const Field<std::uint8_t>& surface_classes,
                      Totals& totals) {
  const ConnectedComponents components(world.domain, surface_classes, Connectivity::full);
  for (const ConnectedComponents::Component& component : components.local_components()) {
    const Cell first_cell = world.grid().cell(component.min_cell_index);
    if (!world.domain.box().contains(first_cell)) continue;
    if (surface_classes[first_cell] == lake) ++totals.lake_count;
    if (surface_classes[first_cell] == inland_sea) ++totals.inland_sea_count;
    if (surface_classes[first_cell] != dry_land) continue;
    ++(100 * component.cell_count >= min_continent_percent * totals.dry_cell_count
           ? totals.continent_count
           : totals.island_count);
    totals.largest_landmass_cells = std::max(totals.largest_landmass_cells, component.cell_count);
  }
  const Communicator& communicator = world.domain.communicator();
  for (auto* count : {&totals.continent_count, &totals.island_count, &totals.lake_count,
                      &totals.inland_sea_count}) {
    *count = communicator.allreduce_sum(*count);
  }
  totals.largest_landmass_cells = communicator.allreduce_max(totals.largest_landmass_cells);
  totals.is_circumnavigable = can_circumnavigate(world, components);
}

/// Returns the length in cells, including any lakes along the river. Lengths propagate upstream
/// from the mouths, and each halo exchange carries them across one tile boundary.
std::int64_t find_longest_river(const World& world) {
  constexpr std::int32_t unknown = -1;
  const Box& box = world.domain.box();
  const Neighborhood& neighborhood = world.grid().neighborhood();
  auto length = Field<std::int32_t>::with_fixed_boundary(box, 0);
  for_cells(box, [&](int x, int y) {
    const bool is_channel = world.river(x, y) != River::none || is_lake(world.cover(x, y));
    if (is_channel && world.flow(x, y) != no_flow) length(x, y) = unknown;
  });
  const auto get_receiver = [&](Cell cell) {
    return get_neighbor(neighborhood, cell, world.flow[cell]);
  };
  std::vector<Cell> pending, frontier;
  for_cells_serial(box, [&](int x, int y) {
    if (length(x, y) != unknown) return;
    const Cell receiver = get_receiver({x, y});
    if (!box.contains(receiver) || length[receiver] == 0) pending.push_back({x, y});
  });
  std::int64_t max_length = 0;
  for (bool has_progressed = true; has_progressed;) {
    world.domain.exchange(length);
    std::erase_if(pending, [&](Cell cell) {
      if (length[get_receiver(cell)] != unknown) frontier.push_back(cell);
      return length[get_receiver(cell)] != unknown;
    });
    has_progressed = world.domain.communicator().allreduce_or(!frontier.empty());
    while (!frontier.empty()) {
      const Cell cell = frontier.back();
      frontier.pop_back();
      length[cell] = length[get_receiver(cell)] + 1;
      if (world.river[cell] != River::none)
        max_length = std::max<std::int64_t>(max_length, length[cell]);
      for (int k = 0; k < neighborhood.cardinal_count; ++k) {
        const Cell donor = get_neighbor(neighborhood, cell, k);
        if (box.contains(donor) && length[donor] == unknown && get_receiver(donor) == cell)
          frontier.push_back(donor);
      }
    }
  }
  return world.domain.communicator().allreduce_max(max_length);
}

Statistics make_statistics(const Totals& totals, const Grid& grid) {
  const auto divide = [](std::int64_t count, std::int64_t total) {
    return total > 0 ? double(count) / double(total) : 0;
  };
  const auto to_km = [&](std::int64_t cell_count) {
    return std::round(double(cell_count) * Geometry(grid).resolution_km());
  };
  Statistics statistics{
      {"land_share", divide(grid.cell_count() - totals.sea_cell_count, grid.cell_count())},
      {"continents", double(totals.continent_count)},
      {"islands", double(totals.island_count)},
      {"largest_landmass", divide(totals.largest_landmass_cells, totals.dry_cell_count)},
      {"coast_km", to_km(totals.coast_edge_count)},
      {"highest_peak_m", double(totals.peak_m)},
      {"longest_river_km", to_km(totals.longest_river_cells)},
      {"river_share", divide(totals.river_cell_count, totals.dry_cell_count)},
      {"lakes", double(totals.lake_count)},
      {"inland_seas", double(totals.inland_sea_count)},
      {"sail_round", totals.is_circumnavigable ? 1 : 0}};
  for (std::size_t i = 0; i < terrain_names.size(); ++i) {
    const std::int64_t total =
        is_water(Terrain(i)) ? grid.cell_count() - totals.dry_cell_count : totals.dry_cell_count;
    statistics.emplace_back(std::string(terrain_names[i]) + "_share",
                            divide(totals.terrain_counts[i], total));
  }
  return statistics;
}

}  // namespace

std::vector<std::string> get_statistic_names() {
  std::vector<std::string> names;
  for (const auto& [name, value] : make_statistics({}, Grid{1, 1})) names.push_back(name);
  return names;
}

Statistics compute_statistics(const World& world) {
  Totals totals;
  {
    const Field<std::uint8_t> surface_classes = classify_surface(world);
    count_cells(world, surface_classes, totals);
    count_components(world, surface_classes, totals);
  }
  totals.longest_river_cells = find_longest_river(world);
  return make_statistics(totals, world.grid());
}

}  // namespace worldfarm::classify
