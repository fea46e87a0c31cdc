// Priority-flood (Barnes, Lehman and Mulla 2014) on each tile, iterated with halo exchanges until
// it converges.
#include "worldfarm/hydrology/depression_filling.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <utility>

#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/least_cost.hpp"

namespace worldfarm::hydrology {
namespace {

Cell find_lowest_cell(const DomainDecomposition& domain, const Field<float>& height) {
  std::pair<FloodLevel, std::int64_t> lowest{unreached, 0};
  for_cells_serial(domain.box(), [&](int x, int y) {
    lowest = std::min(lowest, {encode_flood_level(height(x, y)), domain.grid().index({x, y})});
  });
  const bool has_minimum = domain.communicator().allreduce_min(std::int64_t(lowest.first >> 32)) ==
                           std::int64_t(lowest.first >> 32);
  return domain.grid().cell(
      domain.communicator().allreduce_min(has_minimum ? lowest.second : INT64_MAX));
}

/// Steepest descent, with each slope scaled by a random factor. On a uniform hillside the steps
/// then follow the true gradient on average, whereas plain steepest descent would align with the
/// grid.
std::uint8_t select_flow_direction(const Neighborhood& neighborhood, int neighbor_count,
                                   const Field<FloodLevel>& level, Cell cell,
                                   std::uint64_t random_bits) {
  const FloodLevel cell_level = level[cell];
  const float cell_height_m = decode_flood_height(cell_level);
  FloodLevel lowest = cell_level;
  float max_slope = 0;
  std::uint8_t direction = no_flow, flat_direction = no_flow;
  for (int k = 0; k < neighbor_count; ++k, random_bits >>= 8) {
    const FloodLevel neighbor_level =
        std::min(level[get_neighbor(neighborhood, cell, k)], cell_level);
    const float slope = (cell_height_m - decode_flood_height(neighbor_level)) *
                        float(80 + (random_bits & 255)) / neighborhood.offsets[k].length;
    direction = slope > max_slope ? k : direction;
    max_slope = std::max(max_slope, slope);
    flat_direction = neighbor_level < lowest ? k : flat_direction;
    lowest = std::min(lowest, neighbor_level);
  }
  return direction != no_flow ? direction : flat_direction;
}

}  // namespace

std::uint32_t get_flat_crossing_cost(std::int64_t cell_index) {
  const auto random_bits = std::uint32_t(mix_bits(cell_index) & 15);
  return 1 + random_bits * random_bits;
}

FilledSurface fill_depressions(const DomainDecomposition& domain, const Field<float>& height,
                               const Field<Cover>& cover, std::span<const Outlet> outlets,
                               Connectivity connectivity, const Field<std::uint16_t>* rise) {
  const Grid& grid = domain.grid();
  const Box box = domain.box();
  const Neighborhood& neighborhood = grid.neighborhood();
  const int neighbor_count = connectivity == Connectivity::cardinal ? neighborhood.cardinal_count
                                                                    : neighborhood.neighbor_count;
  FilledSurface surface{Field<FloodLevel>::with_fixed_boundary(box, unreached),
                        Field<std::uint8_t>::with_fixed_boundary(box, no_flow)};
  Field<FloodLevel>& level = surface.level;

  std::atomic<bool> has_sea = false;
  for_cells(box, [&](int x, int y) {
    if (!is_sea(cover(x, y))) return;
    level(x, y) = encode_flood_level(0);
    if (!has_sea.load(std::memory_order_relaxed)) has_sea = true;
  });
  for (const Outlet& outlet : outlets) {
    if (box.contains(outlet.cell)) level[outlet.cell] = encode_flood_level(outlet.level_m);
  }
  if (!domain.communicator().allreduce_or(has_sea || !outlets.empty())) {
    if (const Cell cell = find_lowest_cell(domain, height); box.contains(cell))
      level[cell] = encode_flood_level(height[cell]);
  }

  const auto get_ground_level = [&](Cell cell) { return encode_flood_level(height[cell]); };
  const auto get_entry_level = [&](FloodLevel base_level, Cell cell) {
    if (rise != nullptr && (*rise)[cell] != 0) {
      base_level = std::max(base_level + 1, encode_flood_level(decode_flood_height(base_level) +
                                                               float((*rise)[cell]) * rise_unit_m));
      return std::max(base_level, get_ground_level(cell));
    }
    return get_ground_level(cell) > base_level
               ? get_ground_level(cell)
               : base_level + get_flat_crossing_cost(grid.index(cell));
  };
  surface.sweep_count = propagate_least_cost(domain, level, unreached, neighbor_count,
                                             get_entry_level, get_ground_level);

  for_cells(box, [&](int x, int y) {
    if (is_sea(cover(x, y))) return;
    surface.flow(x, y) = select_flow_direction(neighborhood, neighbor_count, level, {x, y},
                                               mix_bits(~grid.index({x, y})));
  });
  domain.exchange(surface.flow);
  return surface;
}

}  // namespace worldfarm::hydrology
