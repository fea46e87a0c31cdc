// The runoff kernel: stream-power incision (Howard and Kerby 1983) with deposition proportional to
// the sediment concentration (Davy and Lague 2009), in a local form. A cell gathers its donors'
// outflow from the previous round, and a lake rises until a neighbor's water surface is lower.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "worldfarm/execution/host_device.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/hydrology/runoff_units.hpp"
#include "worldfarm/math/packed_snorm.hpp"
#include "worldfarm/tectonics/rock.hpp"

namespace worldfarm::hydrology::runoff_kernel {

/// The factor on the slope toward a neighbor that carries a larger stream.
inline constexpr float confluence_bias = 1.25f;
/// Davy and Lague's G: the fraction of its load that a stream one cell long would deposit.
inline constexpr float deposition_coefficient = 0.35f;
/// The limit on the fraction of a drop or a load that one round erodes or deposits.
inline constexpr float max_fraction_per_round = 0.5f;
/// Sediment raises the sea floor up to this height; the excess is discarded.
inline constexpr float wave_base_m = -25;
/// The bits of StencilValues::outflow that hold the flow direction.
inline constexpr int direction_mask = 15;

/// The values that adjacent cells read.
struct StencilValues {
  float surface_m;  ///< the height of the ground, lake or sea surface
  float height_m;
  /// The discharge, with the flow direction in its lowest bits, so that one load reads both.
  float outflow;
  float sediment_m;
};

struct LocalValues {
  PackedSnorm8x4 rock;
  float rain_mm;
};

struct Params {
  float incision, protected_discharge;  ///< see ErosionParams
  float diffusion, deep_sea_diffusion;
  float lake_rise_m;  ///< per round
  float min_drop_m;   ///< incision stops at this drop to the receiver
  /// For each neighbor, the inverse of its distance in cardinal steps, and the perturbation of that
  /// per unit of rock dip in x and in y.
  std::array<float, 8> inverse_distance, dip_weight_x, dip_weight_y;
};

struct Result {
  float height_m;
  float lake_depth_m;  ///< negative where there is no lake
  float discharge;
  float sediment_m;
  std::int32_t direction;  ///< the receiver's neighbor index, or `no_flow`
};

struct FlowReceiver {
  int direction = no_flow;
  float drop_m = 0, inverse_distance = 0;
  float min_neighbor_surface_m = 0;
};

/// `discharge` is a decoded Float16, whose lowest bits are 0.
WORLDFARM_HOST_DEVICE constexpr float pack_outflow(float discharge, int direction) {
  return std::bit_cast<float>(std::bit_cast<int>(discharge) | (direction & direction_mask));
}
/// Returns `direction_mask` for `no_flow`.
WORLDFARM_HOST_DEVICE constexpr int unpack_direction(float outflow) {
  return std::bit_cast<int>(outflow) & direction_mask;
}

/// Selects the steepest descent, perturbed by the dip of the rock and biased toward confluences.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE FlowReceiver find_receiver(const CellNeighborhood& neighborhood,
                                                 const Params& params) {
  constexpr int neighbor_count = CellNeighborhood::neighbor_count;
  const StencilValues center = neighborhood.center();
  // A hash of the rock gives a pseudorandom dip that is advected with the crust.
  const PackedSnorm8x4 dip{std::int32_t(std::uint32_t(neighborhood.local.rock.bits) * 0x9e3779b1U)};
  const float larger_outflow = 1.5f * center.outflow;
  FlowReceiver receiver{.min_neighbor_surface_m = center.surface_m + 1e4f};
  float max_score = 0;
  WORLDFARM_UNROLL
  for (int k = 0; k < neighbor_count; ++k) {
    const StencilValues neighbor = neighborhood.neighbor(k);
    const float drop_m = center.surface_m - neighbor.surface_m;
    // Neighbors k and k ^ 1 are opposite, so one dot product serves both.
    const float perturbation =
        dip[2] * params.dip_weight_x[k & ~1] + dip[3] * params.dip_weight_y[k & ~1];
    const float slope = drop_m * (k % 2 == 0 ? params.inverse_distance[k] + perturbation
                                             : params.inverse_distance[k] - perturbation);
    const float score = neighbor.outflow > larger_outflow ? slope * confluence_bias : slope;
    const bool is_best = score > max_score;
    receiver.direction = is_best ? k : receiver.direction;
    receiver.drop_m = is_best ? drop_m : receiver.drop_m;
    max_score = exact::max(max_score, score);
    receiver.min_neighbor_surface_m =
        exact::min(receiver.min_neighbor_surface_m, neighbor.surface_m);
  }
  receiver.inverse_distance =
      neighbor_count == 8 && receiver.direction >= 4 ? params.inverse_distance[7] : 1;
  return receiver;
}

/// The height after one explicit step of hillslope diffusion.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE float diffuse_height(const CellNeighborhood& neighborhood,
                                           const Params& params) {
  constexpr int cardinal_count = CellNeighborhood::cardinal_count;
  const float height_m = neighborhood.center().height_m;
  float height_sum_m = 0;
  WORLDFARM_UNROLL
  for (int k = 0; k < cardinal_count; ++k) height_sum_m += neighborhood.neighbor(k).height_m;
  const float diffusion =
      exact::lerp(params.diffusion, params.deep_sea_diffusion, exact::ramp(height_m, -1500, -3500));
  return height_m + diffusion * (height_sum_m - cardinal_count * height_m);
}

template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE bool is_open_sea(const CellNeighborhood& neighborhood) {
  return neighborhood.center().height_m < open_sea_height_m;
}

/// Where `is_open_sea`, this equals `update_cell` and `update_protected_cell`.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE Result update_open_sea_cell(const CellNeighborhood& neighborhood,
                                                  const Params& params) {
  return {.height_m = diffuse_height(neighborhood, params),
          .lake_depth_m = 0,
          .discharge = 0,
          .sediment_m = 0,
          .direction = no_flow};
}

template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE Result update_cell(const CellNeighborhood& neighborhood,
                                         const Params& params) {
  using exact::max;
  using exact::min;

  const StencilValues center = neighborhood.center();
  const float lake_depth_m = center.surface_m - max(center.height_m, 0);
  const float runoff = compute_round_runoff_m(neighborhood.local.rain_mm);
  float discharge = runoff, load_m = 0;
  WORLDFARM_UNROLL
  for (int k = 0; k < CellNeighborhood::neighbor_count; ++k) {
    const StencilValues neighbor = neighborhood.neighbor(k);
    const bool is_donor = unpack_direction(neighbor.outflow) == (k ^ 1);
    discharge = is_donor ? discharge + neighbor.outflow : discharge;
    load_m = is_donor ? load_m + neighbor.sediment_m : load_m;
  }
  const FlowReceiver receiver = find_receiver(neighborhood, params);
  const bool is_submarine = center.height_m < 0;

  const float erodibility = 1 - 0.55f * neighborhood.local.rock[rock::fine_noise];
  const float stream_power = (discharge < params.protected_discharge ? params.incision : 0) *
                             exact::sqrt(discharge) * erodibility * receiver.inverse_distance;
  const float eroded_m = max(receiver.drop_m - lake_depth_m - params.min_drop_m, 0) *
                         min(stream_power, max_fraction_per_round);
  const float floodplain_deposit_m = load_m * deposition_coefficient * runoff / discharge;
  const float lake_deposit_m = min(load_m * max_fraction_per_round, lake_depth_m);
  const float deposited_m = is_submarine
                                ? min(load_m, max(wave_base_m - center.height_m, 0) * 0.02f)
                                : max(floodplain_deposit_m, lake_deposit_m);

  const bool is_sink = is_open_sea(neighborhood);
  const float height_m =
      diffuse_height(neighborhood, params) + (is_sink ? 0 : deposited_m - eroded_m);
  return {.height_m = height_m,
          .lake_depth_m =
              is_submarine ? 0 : receiver.min_neighbor_surface_m + params.lake_rise_m - height_m,
          .discharge = is_sink ? 0 : discharge,
          .sediment_m = is_sink ? 0 : load_m - deposited_m + eroded_m,
          .direction = is_sink ? no_flow : receiver.direction};
}

/// `update_cell` for refinement, in which rivers with at least `protected_discharge` retain their
/// direction and discharge: a filled lake or a plain is too flat for the rounds to route across.
/// Their beds never rise, and no stream of another valley incises through their banks.
template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE Result update_protected_cell(const CellNeighborhood& neighborhood,
                                                   const Params& params) {
  using exact::max;
  using exact::min;
  constexpr float bank_height_m = 5, bank_height_fraction = 0.02f, no_river_m = -1e9f;

  const Result unprotected = update_cell(neighborhood, params);
  const StencilValues center = neighborhood.center();
  float river_bed_m = no_river_m;
  WORLDFARM_UNROLL
  for (int k = 0; k < CellNeighborhood::neighbor_count; ++k) {
    const StencilValues neighbor = neighborhood.neighbor(k);
    river_bed_m =
        max(river_bed_m,
            neighbor.outflow >= params.protected_discharge ? neighbor.height_m : no_river_m);
  }
  const bool is_protected = center.outflow >= params.protected_discharge && center.height_m >= 0;
  const float bank_m =
      min(center.height_m, river_bed_m + bank_height_m + bank_height_fraction * river_bed_m);
  const float land_height_m =
      is_protected ? min(unprotected.height_m, center.height_m) : max(unprotected.height_m, bank_m);
  const float height_m = center.height_m < 0 ? unprotected.height_m : land_height_m;
  const int packed_direction = unpack_direction(center.outflow);
  const int old_direction = packed_direction == direction_mask ? int{no_flow} : packed_direction;
  return {.height_m = height_m,
          .lake_depth_m = unprotected.lake_depth_m + (unprotected.height_m - height_m),
          .discharge = is_protected ? center.outflow : unprotected.discharge,
          .sediment_m = unprotected.sediment_m,
          .direction = is_protected ? old_direction : unprotected.direction};
}

}  // namespace worldfarm::hydrology::runoff_kernel
