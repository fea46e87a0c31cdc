// The units and sentinel values of the crust's fields, for both the kernels and their callers.
#pragma once

#include <cstdint>

namespace worldfarm::tectonics {

inline constexpr float thermal_uplift_unit_m = 1 / 16.0f;
inline constexpr float boundary_distance_unit_km = 1 / 8.0f;
/// The unit of the subduction and collision rates, as a fraction of `get_max_plate_speed`.
inline constexpr float convergence_rate_unit = 1 / 20'000.0f;

/// The Plate::step of a plate that does not move in this drift.
inline constexpr int no_step = -1;
/// The Crust::plate of the halo beyond a non-periodic edge.
inline constexpr std::uint8_t no_plate = 255;

}  // namespace worldfarm::tectonics
