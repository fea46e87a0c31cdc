// Constants and conversions that the runoff kernel has in common with its callers.
#pragma once

#include <cstdint>

#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm::hydrology {

/// Below this height, incoming water and sediment are discarded and the sea floor only diffuses,
/// which is cheap to compute.
inline constexpr float open_sea_height_m = -400;

/// The unit of WaterState::lake_depth.
inline constexpr float lake_depth_unit_m = 1 / 32.0f;
constexpr std::uint16_t encode_lake_depth(float depth_m) {
  return std::uint16_t(int(exact::clamp(depth_m * (1 / lake_depth_unit_m) + 0.5f, 0, UINT16_MAX)));
}

/// The runoff during the rounds, in meters per year; the remaining rain evaporates. It is positive
/// even without rain, since over an era deserts flood and ice caps thaw.
constexpr float compute_round_runoff_m(float rain_mm) { return 0.13f + 0.0005f * rain_mm; }

}  // namespace worldfarm::hydrology
