// Partial breaching: each depression's sill is lowered only part of the way to its floor.
#include "worldfarm/hydrology/breaching.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "depressions.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/depression_filling.hpp"
#include "worldfarm/parallel/least_cost.hpp"

namespace worldfarm::hydrology {
namespace {

constexpr float uncarved = 1e9f;
/// Every depression loses this fraction of its depth, so that no other sill is as low as its
/// outlet.
constexpr float notch_fraction = 0.15f;
/// To stay closed, an endorheic basin keeps this multiple of the area of its lake and salt pan, and
/// this depth.
constexpr float retained_area_ratio = 2.7f, min_basin_depth_m = 70;
/// Steeper than a flood plain's channel; otherwise tributaries could flow back up the valley.
constexpr float valley_gradient_m_per_km = 0.04f;

/// For each depression, the fraction of its cells that must stay below the sill.
std::vector<float> compute_retained_fractions(const Depressions& depressions,
                                              const Field<Cover>& cover) {
  std::vector<std::int64_t> covered_counts(depressions.count());
  for (const Cell cell : depressions.cells)
    covered_counts[depressions.get_label(cell)] += cover[cell] != Cover::land ? 1 : 0;
  depressions.components.allreduce_sum(covered_counts);
  std::vector<float> fractions(depressions.count());
  for (std::size_t depression = 0; depression < fractions.size(); ++depression)
    fractions[depression] = retained_area_ratio * float(covered_counts[depression]) /
                            float(depressions.components.local_components()[depression].cell_count);
  return fractions;
}

/// Returns each depression's new sill height at its lowest cell, and `uncarved` elsewhere.
Field<float> compute_sill_heights(const DomainDecomposition& domain, const Depressions& depressions,
                                  const Field<Cover>& cover, const Field<FloodLevel>& level) {
  const std::vector<float> fractions = compute_retained_fractions(depressions, cover);
  const std::vector<float> retained_level_m = depressions.compute_height_quantiles(fractions);
  auto sill = Field<float>::with_fixed_boundary(domain.box(), uncarved);
  for (const Cell cell : depressions.cells) {
    const int depression = depressions.get_label(cell);
    if (domain.grid().index(cell) != depressions.lowest_cell_index[depression]) continue;
    sill[cell] = exact::lerp(decode_flood_height(level[cell]), depressions.floor_m[depression],
                             notch_fraction);
    if (fractions[depression] < 1)
      sill[cell] =
          exact::min(sill[cell], exact::max(retained_level_m[depression],
                                            depressions.floor_m[depression] + min_basin_depth_m));
  }
  return sill;
}

/// Propagates each `bed` height downstream along `flow`, subtracting `get_drop(cell)` in each cell.
/// Where paths join, the minimum applies.
template <class GetDrop>
void propagate_bed_downstream(const DomainDecomposition& domain, const Field<std::uint8_t>& flow,
                              Field<float>& bed, const GetDrop& get_drop) {
  const Box box = domain.box();
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  bool changed = false;
  const auto trace_downstream = [&](Cell cell) {
    while (bed[cell] != uncarved && flow[cell] != no_flow) {
      const Cell receiver = get_neighbor(neighborhood, cell, flow[cell]);
      if (!box.contains(receiver) || bed[receiver] <= bed[cell] - get_drop(receiver)) return;
      bed[receiver] = bed[cell] - get_drop(receiver);
      changed = true;
      cell = receiver;
    }
  };
  for_cells_serial(box, [&](int x, int y) { trace_downstream({x, y}); });
  do {
    changed = false;
    domain.exchange(bed);
    for_boundary_cells(box, [&](int x, int y) {
      for (int k = 0; k < neighborhood.cardinal_count; ++k)
        trace_downstream(get_neighbor(neighborhood, {x, y}, k));
    });
  } while (domain.communicator().allreduce_or(changed));
}

}  // namespace

Field<std::uint8_t> breach_depressions(const DomainDecomposition& domain, Field<float>& height,
                                       const Field<Cover>& cover) {
  const Box box = domain.box();
  FilledSurface surface = fill_depressions(domain, height, cover, {}, Connectivity::cardinal);
  Field<std::uint8_t> flooded(box);
  for_cells(box, [&](int x, int y) {
    flooded(x, y) = !is_sea(cover(x, y)) && decode_flood_height(surface.level(x, y)) > height(x, y);
  });
  const float drop_m = valley_gradient_m_per_km * float(Geometry(domain.grid()).resolution_km());
  const auto get_drop = [&](Cell cell) { return flooded[cell] != 0 ? 0 : drop_m; };
  Field<float> bed =
      compute_sill_heights(domain, Depressions(domain, flooded, height), cover, surface.level);
  propagate_bed_downstream(domain, surface.flow, bed, get_drop);

  // Limit the depth of each valley so that it keeps the minimum gradient down to the sea.
  auto min_bed = Field<float>::with_fixed_boundary(box, uncarved);
  for_cells(box, [&](int x, int y) { min_bed(x, y) = is_sea(cover(x, y)) ? 0 : uncarved; });
  propagate_least_cost(
      domain, min_bed, uncarved, domain.grid().neighborhood().cardinal_count,
      [&](float receiver_bed, Cell cell) {
        return bed[cell] == uncarved ? uncarved : receiver_bed + get_drop(cell);
      },
      [](Cell) { return 0.0f; });
  for_cells(box, [&](int x, int y) {
    const float carved_height = exact::max(bed(x, y), min_bed(x, y));
    if (carved_height >= height(x, y)) surface.flow(x, y) = no_flow;
    height(x, y) = exact::min(height(x, y), carved_height);
  });
  return std::move(surface.flow);
}

}  // namespace worldfarm::hydrology
