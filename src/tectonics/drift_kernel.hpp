// The drift kernel: each cell gathers the crust that steps onto it. Where several cells converge,
// one overrides the others; where none arrives, new sea floor forms.
#pragma once

#include <cstdint>

#include "crust_priority.hpp"
#include "worldfarm/execution/host_device.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/math/packed_snorm.hpp"
#include "worldfarm/tectonics/crust_units.hpp"
#include "worldfarm/tectonics/landform.hpp"
#include "worldfarm/tectonics/rock.hpp"

namespace worldfarm::tectonics::drift_kernel {

inline constexpr float ridge_crest_m = -2200, ridge_thermal_uplift_m = 2900;
inline constexpr float abyssal_plain_m = -4300, abyssal_hill_m = 260;
/// A rifted continent thins to oceanic crust over about this distance.
inline constexpr float margin_width_km = 420;

/// The source of a cell onto which no crust steps.
inline constexpr int no_source = -2;

/// The values that adjacent cells read.
struct StencilValues {
  std::uint8_t plate;
  Landform landform;
  std::uint16_t thermal_uplift;  ///< in `thermal_uplift_unit_m`
  PackedSnorm8x4 rock;
  float height_m;
};

struct LocalValues {
  /// The noise channels for new sea floor in this cell; the continental channel is 0.
  PackedSnorm8x4 rock_noise;
};

struct Params {
  /// For each of the 256 values of `plate`, the neighbor from which that plate steps onto a cell:
  /// `no_step` if it is at rest, and `no_source` if there is no such plate.
  const int* source_by_plate;
  float spacing_km;
};

struct Result {
  /// The neighbor whose other advected fields the cell takes. With `no_step` or `no_source`, it
  /// retains its own.
  int source;
  StencilValues values;
};

WORLDFARM_HOST_DEVICE constexpr float compute_abyssal_hills_m(PackedSnorm8x4 cell_rock) {
  return abyssal_hill_m * (cell_rock[rock::fine_noise] + 1.3f * cell_rock[rock::medium_noise]);
}

/// Returns the neighbor whose crust occupies the cell after the drift, `no_step` for the cell's own
/// crust, or `no_source`. In the interior of a plate, that is the plate's `source_by_plate`.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE int select_source(const CellNeighborhood& neighborhood,
                                        const Params& params) {
  int arrival_count = params.source_by_plate[neighborhood.center().plate] == no_step ? 1 : 0;
  int source = no_step;
  for (int k = 0; k < neighborhood.neighbor_count; ++k) {
    const bool is_arriving = params.source_by_plate[neighborhood.neighbor(k).plate] == k;
    arrival_count += is_arriving ? 1 : 0;
    source = is_arriving ? k : source;
  }
  if (arrival_count == 0) return no_source;
  if (arrival_count == 1) return source;

  static_assert(no_step == -1, "this loop visits the cell itself as neighbor -1");
  int max_priority = -1024;
  for (int k = no_step; k < neighborhood.neighbor_count; ++k) {
    const StencilValues candidate = k == no_step ? neighborhood.center() : neighborhood.neighbor(k);
    if (params.source_by_plate[candidate.plate] != k) continue;
    // Crust that has just formed at a ridge yields, or a plate would consume the one following it.
    const bool is_young =
        float(candidate.thermal_uplift) * thermal_uplift_unit_m > 0.8f * ridge_thermal_uplift_m;
    const int priority =
        get_override_priority(candidate.plate, candidate.rock) - (is_young ? 512 : 0);
    if (priority > max_priority) {
      max_priority = priority;
      source = k;
    }
  }
  return source;
}

/// The crust of a cell with `no_source`: the mean of the neighborhood, relaxed toward a ridge
/// crest, or toward the abyssal plain where the plate moves in from a non-periodic edge.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE StencilValues form_sea_floor(const CellNeighborhood& neighborhood,
                                                   PackedSnorm8x4 rock_noise,
                                                   const Params& params) {
  float height_sum_m = 0, uplift_sum_m = 0, continental_sum = 0, cell_count = 0;
  const auto accumulate = [&](const StencilValues& cell) {
    if (cell.plate == no_plate) return;
    height_sum_m += cell.height_m - compute_abyssal_hills_m(cell.rock);
    uplift_sum_m += float(cell.thermal_uplift) * thermal_uplift_unit_m;
    continental_sum += cell.rock[rock::continental];
    ++cell_count;
  };
  accumulate(neighborhood.center());
  for (int k = 0; k < neighborhood.neighbor_count; ++k) accumulate(neighborhood.neighbor(k));
  const float mean_continental = continental_sum / cell_count;

  const std::uint8_t plate = neighborhood.center().plate;
  const bool is_at_edge = neighborhood.neighbor(params.source_by_plate[plate]).plate == no_plate;
  const float width_km = margin_width_km * exact::exp2(1.6f * rock_noise[rock::coarse_noise] +
                                                       1.6f * rock_noise[rock::medium_noise]);
  const float thinning = exact::lerp(3.0f, 0.6f, mean_continental) * (is_at_edge ? 0.4f : 1);
  const float relaxation = 1 - exact::exp(-params.spacing_km * thinning / width_km);
  const float target_height_m =
      (is_at_edge ? abyssal_plain_m : ridge_crest_m) + 450 * rock_noise[rock::coarse_noise];
  const float uplift_m =
      exact::lerp(uplift_sum_m / cell_count, is_at_edge ? 0 : ridge_thermal_uplift_m, relaxation);
  const PackedSnorm8x4 new_rock{
      rock_noise.bits | PackedSnorm8x4::pack(0, 0, 0, mean_continental * (1 - relaxation)).bits};
  return {.plate = plate,
          .landform = !is_at_edge && is_continental(new_rock) ? Landform::rift : Landform::none,
          .thermal_uplift = std::uint16_t(uplift_m / thermal_uplift_unit_m),
          .rock = new_rock,
          .height_m = exact::lerp(height_sum_m / cell_count, target_height_m, relaxation) +
                      compute_abyssal_hills_m(rock_noise)};
}

/// The complete update. The CPU runs its two stages separately, and only at plate boundaries.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE Result update_cell(const CellNeighborhood& neighborhood,
                                         const Params& params) {
  const int source = select_source(neighborhood, params);
  if (source == no_source)
    return {source, form_sea_floor(neighborhood, neighborhood.local.rock_noise, params)};
  return {source, source == no_step ? neighborhood.center() : neighborhood.neighbor(source)};
}

}  // namespace worldfarm::tectonics::drift_kernel
