// A deep depression holds an overflowing lake if its inflow exceeds its evaporation. Otherwise it
// holds a salt lake whose area balances the two, independently of the resolution.
#include "lakes.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "depressions.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/quantile.hpp"

namespace worldfarm::hydrology {
namespace {

using exact::max;

/// As fractions of the depression: the salt pan around a salt lake, and the smallest salt lake.
constexpr float salt_pan_fraction = 0.15f, min_salt_lake_fraction = 0.05f;
/// Refinement lowers an endorheic basin's sill, so the same salt pan covers more of the remaining
/// depression.
constexpr float min_refined_salt_fraction = 0.35f;

/// Marks the deepest flooded cells, up to `max_lake_fraction` of the land. The others are taken to
/// be filled with sediment.
Field<std::uint8_t> find_deep_water(const DomainDecomposition& domain, const Field<float>& height,
                                    const Field<Cover>& cover, const Field<FloodLevel>& level,
                                    double max_lake_fraction) {
  const Box box = domain.box();
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  Field<float> depth(box);
  for_cells(box, [&](int x, int y) {
    depth(x, y) = is_sea(cover(x, y)) ? std::numeric_limits<float>::quiet_NaN()
                                      : decode_flood_height(level(x, y)) - height(x, y);
  });
  const float min_depth_m = max(compute_quantile(domain, depth, 1 - max_lake_fraction).value,
                                max_lake_fraction < 1 ? min_lake_depth_m : 4 * min_lake_depth_m);
  Field<std::uint8_t> deep(box);
  for_cells(box, [&](int x, int y) {
    if (!(depth(x, y) > min_depth_m)) return;
    bool is_coastal = false;
    for (int k = 0; k < neighborhood.neighbor_count; ++k)
      is_coastal |= is_sea(cover[get_neighbor(neighborhood, {x, y}, k)]);
    deep(x, y) = is_coastal ? 0 : 1;
  });
  return deep;
}

/// For each of `cells`, returns inflow divided by evaporation, at most 1. The balance covers the
/// cell's entire depression; otherwise a dry pit would capture a river that only passes nearby.
std::vector<float> compute_supply_ratios(const DomainDecomposition& domain,
                                         std::span<const Cell> cells, const Field<float>& height,
                                         const Field<Cover>& cover, const climate::Climate& climate,
                                         const FlowRouting& routing) {
  Field<std::uint8_t> flooded(domain.box());
  for_cells(domain.box(), [&](int x, int y) {
    flooded(x, y) =
        !is_sea(cover(x, y)) && decode_flood_height(routing.surface.level(x, y)) > height(x, y);
  });
  const ConnectedComponents depressions(domain, flooded, Connectivity::cardinal);
  std::vector<std::int64_t> inflow(depressions.local_components().size()),
      evaporation(inflow.size());
  for_cells_serial(domain.box(), [&](int x, int y) {
    if (const int depression = depressions.label(x, y); depression != ConnectedComponents::no_label)
      inflow[depression] = std::max(inflow[depression], routing.discharge(x, y));
  });
  const double discharge_per_mm = get_discharge_per_runoff_mm(domain.grid());
  for (const Cell cell : cells) {
    evaporation[depressions.label(cell.x, cell.y)] += std::int64_t(
        discharge_per_mm *
        (1.1f * compute_potential_evaporation_mm(climate.temperature[cell]) - climate.rain[cell]));
  }
  depressions.allreduce_max(inflow);
  depressions.allreduce_sum(evaporation);
  std::vector<float> supply(cells.size());
  std::ranges::transform(cells, supply.begin(), [&](Cell cell) {
    const int depression = depressions.label(cell.x, cell.y);
    return inflow[depression] < evaporation[depression]
               ? float(double(inflow[depression]) / double(evaporation[depression]))
               : 1;
  });
  return supply;
}

/// Whether each lake is so small, or its inflow so large, that sediment would have filled it.
std::vector<bool> find_silted_lakes(const Grid& grid, const Depressions& lakes,
                                    const FlowRouting& routing) {
  constexpr double min_residence_years = 1.5;  // volume divided by inflow
  constexpr double km3_per_year_per_unit = 31'557'600 / 1e9 / milliliters_per_m3;
  std::vector<std::int64_t> depth_sums_m(lakes.count()), inflow(lakes.count());
  for (const Cell cell : lakes.cells) {
    const int lake = lakes.get_label(cell);
    depth_sums_m[lake] +=
        std::int64_t(decode_flood_height(routing.surface.level[cell]) - lakes.height[cell]);
    inflow[lake] = std::max(inflow[lake], routing.discharge[cell]);
  }
  lakes.components.allreduce_sum(depth_sums_m);
  lakes.components.allreduce_max(inflow);
  const Geometry geometry(grid);
  // 40 km³ at a resolution of 5 km. A finer grid resolves smaller lakes.
  const double min_volume_km3 =
      1.6 * geometry.resolution_km() * std::min(geometry.resolution_km(), 5.0);
  std::vector<bool> silted(lakes.count());
  for (std::size_t lake = 0; lake < lakes.count(); ++lake) {
    const double volume_km3 = 0.001 * double(depth_sums_m[lake]) * geometry.mean_cell_area_km2();
    silted[lake] = volume_km3 < min_volume_km3 + min_residence_years * km3_per_year_per_unit *
                                                     double(inflow[lake]);
  }
  return silted;
}

}  // namespace

std::vector<Outlet> classify_lakes(const DomainDecomposition& domain, const Field<float>& height,
                                   Field<Cover>& cover, const climate::Climate& climate,
                                   const FlowRouting& routing, const DrainageParams& params) {
  const Grid& grid = domain.grid();
  const bool is_refined = params.parent_discharge != nullptr;
  const Field<std::uint8_t> deep =
      find_deep_water(domain, height, cover, routing.surface.level, params.max_lake_fraction);
  // Computed before the lakes are labeled: two label fields at once would raise the peak memory.
  const std::vector<float> cell_supply =
      compute_supply_ratios(domain, list_masked_cells(deep), height, cover, climate, routing);
  const Depressions lakes(domain, deep, height);
  std::vector<float> supply(lakes.count());
  for (std::size_t i = 0; i < lakes.cells.size(); ++i)
    supply[lakes.get_label(lakes.cells[i])] = cell_supply[i];
  std::vector<float> water_fractions(lakes.count()), salt_fractions(lakes.count());
  for (std::size_t lake = 0; lake < lakes.count(); ++lake) {
    water_fractions[lake] = (1 - 2 * salt_pan_fraction) * supply[lake];
    salt_fractions[lake] =
        max(water_fractions[lake] + salt_pan_fraction, is_refined ? min_refined_salt_fraction : 0);
  }
  const std::vector<float> shore_m = lakes.compute_height_quantiles(water_fractions);
  const std::vector<float> pan_m = lakes.compute_height_quantiles(salt_fractions);

  // A depression of one or two cells is a grid artifact, unless cells are as large as game tiles.
  const std::int64_t min_cell_count = Geometry(grid).resolution_km() > 150 ? 1 : 3;
  const std::vector<bool> silted =
      is_refined ? find_silted_lakes(grid, lakes, routing) : std::vector<bool>(lakes.count());
  std::vector<Outlet> outlets;
  for (const Cell cell : lakes.cells) {
    const int lake = lakes.get_label(cell);
    if (lakes.components.local_components()[lake].cell_count < min_cell_count || silted[lake])
      continue;
    if (supply[lake] == 1) {
      cover[cell] = Cover::lake;
      continue;
    }
    // Salt accumulates only where there is too little rain to dissolve it.
    const bool is_desert =
        climate.rain[cell] < 0.4f * compute_potential_evaporation_mm(climate.temperature[cell]);
    if (height[cell] <= pan_m[lake]) cover[cell] = is_desert ? Cover::salt_pan : Cover::salt_lake;
    if (water_fractions[lake] >= min_salt_lake_fraction && height[cell] <= shore_m[lake])
      cover[cell] = Cover::salt_lake;
    if (grid.index(cell) == lakes.lowest_cell_index[lake])
      outlets.push_back({cell, params.keep_heights ? pan_m[lake] : max(pan_m[lake], 0)});
  }
  return outlets;
}

}  // namespace worldfarm::hydrology
