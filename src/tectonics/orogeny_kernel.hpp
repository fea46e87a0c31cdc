// The orogeny kernel. The distance to the nearest plate boundary, and the convergence rates there,
// propagate inward by one cell per drift. Uplift is a profile over that distance, perturbed by the
// rock's noise.
#pragma once

#include <array>
#include <cstdint>

#include "crust_priority.hpp"
#include "worldfarm/execution/host_device.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/math/packed_snorm.hpp"
#include "worldfarm/tectonics/crust_units.hpp"
#include "worldfarm/tectonics/rock.hpp"

namespace worldfarm::tectonics::orogeny_kernel {

/// Uplift where plates converge at full speed.
inline constexpr float cordillera_m_per_era = 15000, collision_m_per_era = 15000;
/// The slow uplift of continental interiors, which sustains river incision.
inline constexpr float upland_m_per_era = 1900;
/// Warping of shelves and plains, which maintains irregular coasts and rolling lowlands.
inline constexpr float warping_m_per_era = 420;
inline constexpr float abyssal_hill_m_per_era = 650;
inline constexpr float max_height_m = 8500;
inline constexpr float trench_floor_m = -8500, trench_rate_per_era = 22;
/// Sea floor that a trench has left rebounds to this height.
inline constexpr float rebound_height_m = -5300, rebound_rate_per_era = 7;
/// The weight of a boundary cell's own contacts in its convergence rates; the remainder is
/// propagated along the boundary.
inline constexpr float contact_weight = 0.3f;

/// The Crust fields of the same names, in their stored units.
struct BoundaryValues {
  float boundary_distance, subduction_rate, collision_rate;
};

struct PlateValues {
  std::uint8_t plate;
  PackedSnorm8x4 rock;
};

/// The values that adjacent cells read. Each stage of the kernel needs only one of the bases.
struct StencilValues : BoundaryValues, PlateValues {};

struct VerticalValues {
  float height_m;
  float thermal_uplift;  ///< in `thermal_uplift_unit_m`
};
using LocalValues = VerticalValues;

/// In cardinal steps per drift.
struct Velocity {
  double x, y;
};

struct Params {
  float era_fraction;  ///< the duration of one drift
  float inverse_exaggeration;
  float ridges_per_km;
  float arc_m_per_era;
  float cooling_fraction;  ///< of the thermal uplift, per drift
  float sea_level_rise_m;
  const Velocity* velocity_by_plate;
  float inverse_max_speed;
  /// In `boundary_distance_unit_km`.
  float half_spacing;
  std::array<float, 8> neighbor_distance;
  /// The vector to each neighbor, in cardinal steps.
  std::array<float, 8> neighbor_x, neighbor_y;
};

struct Result {
  BoundaryValues boundary;
  VerticalValues vertical;
};

/// Stage 1: one step of a signed distance transform, which also carries the rates inward.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE BoundaryValues propagate_boundary(const CellNeighborhood& neighborhood,
                                                        const Params& params) {
  const float center_distance = exact::abs(neighborhood.center().boundary_distance);
  float min_distance = INT16_MAX, side = 1;
  float subduction_sum = 0, collision_sum = 0, weight_sum = 0;
  WORLDFARM_UNROLL
  for (int k = 0; k < CellNeighborhood::neighbor_count; ++k) {
    const BoundaryValues neighbor = neighborhood.neighbor(k);
    const float neighbor_distance = exact::abs(neighbor.boundary_distance);
    const float path_distance = neighbor_distance + params.neighbor_distance[k];
    side = path_distance < min_distance ? neighbor.boundary_distance : side;
    min_distance = exact::min(min_distance, path_distance);
    const float weight = neighbor_distance <= center_distance ? 1.0f : 0.1f;
    subduction_sum += weight * neighbor.subduction_rate;
    collision_sum += weight * neighbor.collision_rate;
    weight_sum += weight;
  }
  const float normalization = 1 / weight_sum;
  return {.boundary_distance = side < 0 ? -min_distance : min_distance,
          .subduction_rate = subduction_sum * normalization,
          .collision_rate = collision_sum * normalization};
}

/// Stage 2: in a cell adjacent to another plate, resets the distance and blends in the local
/// convergence. Any other cell returns `propagated`.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE BoundaryValues apply_plate_contacts(const CellNeighborhood& neighborhood,
                                                          BoundaryValues propagated,
                                                          const Params& params) {
  const PlateValues center = neighborhood.center();
  const Velocity velocity = params.velocity_by_plate[center.plate];
  const int priority = get_override_priority(center.plate, center.rock);
  float convergence_sum = 0, collision_count = 0, override_balance = 0, contact_count = 0;
  for (int k = 0; k < neighborhood.neighbor_count; ++k) {
    const PlateValues neighbor = neighborhood.neighbor(k);
    if (neighbor.plate == center.plate || neighbor.plate == no_plate) continue;
    const Velocity neighbor_velocity = params.velocity_by_plate[neighbor.plate];
    convergence_sum += float((velocity.x - neighbor_velocity.x) * params.neighbor_x[k] +
                             (velocity.y - neighbor_velocity.y) * params.neighbor_y[k]);
    collision_count += is_continental(center.rock) && is_continental(neighbor.rock) ? 1 : 0;
    override_balance += priority > get_override_priority(neighbor.plate, neighbor.rock) ? 1 : -1;
    ++contact_count;
  }
  if (contact_count == 0) return propagated;

  const float rate = exact::min(convergence_sum / contact_count * params.inverse_max_speed, 2) /
                     convergence_rate_unit;
  const float collision_fraction = collision_count / contact_count;
  const auto blend = [](float propagated_rate, float contact_rate) {
    return exact::max(exact::lerp(propagated_rate, contact_rate, contact_weight), 0);
  };
  return {.boundary_distance = override_balance >= 0 ? params.half_spacing : -params.half_spacing,
          .subduction_rate = blend(propagated.subduction_rate, rate * (1 - collision_fraction)),
          .collision_rate = blend(propagated.collision_rate, rate * collision_fraction)};
}

/// 1 at `center`, decreasing smoothly to 0 at a distance of `half_width`.
WORLDFARM_HOST_DEVICE constexpr float evaluate_bump(float x, float center, float half_width) {
  return exact::square(exact::max(1 - exact::square((x - center) / half_width), 0));
}

/// Slow convergence has usually lasted longer, so it causes nearly as much uplift as fast.
WORLDFARM_HOST_DEVICE constexpr float saturate_rate(float rate) {
  return 1.25f * rate / (rate + 0.35f / convergence_rate_unit);
}

/// The tectonic change in height over one drift.
WORLDFARM_HOST_DEVICE constexpr float compute_uplift_m(float height_m, PackedSnorm8x4 cell_rock,
                                                       BoundaryValues boundary,
                                                       const Params& params) {
  using exact::max;
  using exact::min;
  using exact::ramp;
  using exact::smoothstep;

  const float fine = cell_rock[rock::fine_noise], medium = cell_rock[rock::medium_noise],
              coarse = cell_rock[rock::coarse_noise], continental = cell_rock[rock::continental];
  const float subduction = saturate_rate(boundary.subduction_rate);
  const float collision = saturate_rate(boundary.collision_rate);
  const float distance_km = boundary.boundary_distance * boundary_distance_unit_km;
  const float profile_km = distance_km * params.inverse_exaggeration;
  const float warped_km = profile_km + 90 * medium;
  const float ridges = 0.68f + 0.32f * exact::sin_turns(distance_km * params.ridges_per_km +
                                                        0.55f * medium + 1.2f * coarse);
  const float roughness = ridges * (1 + 0.25f * medium + 0.15f * fine);

  const float crest_km = 330 + 170 * coarse;
  const float cordillera =
      cordillera_m_per_era * evaluate_bump(warped_km, crest_km, crest_km + 30) * roughness;
  const float arc = params.arc_m_per_era * evaluate_bump(profile_km + 35 * medium, 230, 190) *
                    (0.9f + 0.4f * medium + 0.45f * fine + 0.4f * coarse);
  const float plateau_width_km = 950 + 650 * coarse;
  const float plateau =
      max(evaluate_bump(warped_km, 80, 380),
          0.62f * smoothstep(warped_km, plateau_width_km, 0.45f * plateau_width_km) *
              smoothstep(warped_km, -150, 50));
  const float ranges = subduction * exact::lerp(arc, cordillera, continental) +
                       collision * collision_m_per_era * plateau * roughness;
  const float uplands = upland_m_per_era * continental * ramp(height_m, 0, 250) *
                        (0.38f + 0.55f * coarse + 0.5f * medium);
  const float warping = warping_m_per_era *
                        (0.35f * fine * ramp(height_m, 300, 80) + 0.45f * medium) *
                        (1 + 0.8f * coarse);
  const float abyssal_hills =
      abyssal_hill_m_per_era * ramp(height_m, -1500, -3500) * (fine + 0.4f * medium);
  const float uplift_m_per_era =
      ranges * ramp(height_m, max_height_m, 1500) + uplands + warping + abyssal_hills;

  const float trench_m = min(subduction * trench_rate_per_era * params.era_fraction, 0.5f) *
                         evaluate_bump(profile_km + 45 * fine + 70 * medium, -30, 160) *
                         (1 - continental) * min(trench_floor_m - height_m, 0);
  const float rebound_m =
      min(rebound_rate_per_era * params.era_fraction, 0.5f) * max(rebound_height_m - height_m, 0);
  return uplift_m_per_era * params.era_fraction + trench_m + rebound_m;
}

/// Stage 3: uplift, thermal subsidence and the change of sea level.
WORLDFARM_HOST_DEVICE constexpr VerticalValues apply_uplift(VerticalValues old,
                                                            PackedSnorm8x4 cell_rock,
                                                            BoundaryValues boundary,
                                                            const Params& params) {
  const float subsidence = exact::floor(old.thermal_uplift * params.cooling_fraction + 0.5f);
  const float change_m = compute_uplift_m(old.height_m, cell_rock, boundary, params) -
                         subsidence * thermal_uplift_unit_m - params.sea_level_rise_m;
  return {.height_m = old.height_m + change_m, .thermal_uplift = old.thermal_uplift - subsidence};
}

/// The complete update. The CPU runs the stages as separate loops over a row, because stage 2 does
/// not vectorize and changes only the few cells at plate boundaries.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE Result update_cell(const CellNeighborhood& neighborhood,
                                         const Params& params) {
  const BoundaryValues boundary =
      apply_plate_contacts(neighborhood, propagate_boundary(neighborhood, params), params);
  return {boundary, apply_uplift(neighborhood.local, neighborhood.center().rock, boundary, params)};
}

}  // namespace worldfarm::tectonics::orogeny_kernel
