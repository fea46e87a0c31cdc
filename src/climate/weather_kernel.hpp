// The weather kernel: first-order upwind advection of moisture, evaporation and rainfall.
#pragma once

#include <array>
#include <cstdint>

#include "worldfarm/climate/lapse_rate.hpp"
#include "worldfarm/execution/host_device.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/math/packed_snorm.hpp"

namespace worldfarm::climate::weather_kernel {

/// The channels of Atmosphere::prevailing.
enum PrevailingChannel { wind_x, wind_y, sea_level_temperature, vertical_motion };
/// The temperature that a channel value of 1 represents.
inline constexpr float temperature_scale_c = 60;

/// The humidity of saturated air over the warmest sea.
inline constexpr float saturation_humidity = 50'000;
inline constexpr float sea_freezing_point_c = -2;
inline constexpr float max_rain_mm = 8000;
/// The fractions of a cell's air that all its cardinal neighbors replace in a round, besides
/// advection. The sea breeze blows only from sea to land.
inline constexpr float mixing_fraction = 0.25f, sea_breeze_fraction = 0.2f;

/// The values that adjacent cells read.
struct StencilValues {
  float humidity;
  float temperature_c;  ///< at the surface
  float sea_mask;       ///< 1 below sea level, else 0
};

struct LocalValues {
  PackedSnorm8x4 prevailing;
  bool is_river_bank;
};

/// Rates are fractions per round.
struct Params {
  float sea_evaporation_rate, ground_evaporation_rate, river_evaporation_rate;
  float drizzle_rate;       ///< of all moisture
  float condensation_rate;  ///< of the moisture above saturation
  float rain_mm_per_humidity;
  /// The Courant number toward each cardinal neighbor, per unit of wind in x and in y.
  std::array<float, 6> courant_x, courant_y;
};

struct Result {
  float humidity;
  float rain_mm;
};

WORLDFARM_HOST_DEVICE constexpr float compute_surface_temperature_c(float height_m,
                                                                    PackedSnorm8x4 prevailing) {
  return prevailing[sea_level_temperature] * temperature_scale_c -
         lapse_rate_k_per_m * exact::max(height_m, 0);
}

/// Saturation humidity relative to that at 30 °C. Approximates Clausius-Clapeyron; never 0.
WORLDFARM_HOST_DEVICE constexpr float compute_relative_saturation(float temperature_c) {
  const float t = exact::square(exact::clamp((temperature_c + 55) * (1 / 85.0f), 0.2f, 1.05f));
  return t * t;
}

template <class CellNeighborhood>
WORLDFARM_HOST_DEVICE Result update_cell(const CellNeighborhood& neighborhood,
                                         const Params& params) {
  constexpr int cardinal_count = CellNeighborhood::cardinal_count;
  const StencilValues center = neighborhood.center();
  const PackedSnorm8x4 prevailing = neighborhood.local.prevailing;

  const float breeze = (1 - center.sea_mask) * (sea_breeze_fraction / cardinal_count);
  float humidity = center.humidity, temperature_sum_c = 0;
  WORLDFARM_UNROLL
  for (int k = 0; k < cardinal_count; ++k) {
    const StencilValues neighbor = neighborhood.neighbor(k);
    // Neighbors k and k ^ 1 are opposite, so one dot product serves both.
    const float courant = prevailing[wind_x] * params.courant_x[k & ~1] +
                          prevailing[wind_y] * params.courant_y[k & ~1];
    const float inflow_fraction = exact::max(k % 2 == 0 ? -courant : courant, 0) +
                                  mixing_fraction / cardinal_count + breeze * neighbor.sea_mask;
    humidity += inflow_fraction * (neighbor.humidity - center.humidity);
    temperature_sum_c += neighbor.temperature_c;
  }

  const float temperature_c =
      0.5f * center.temperature_c + (0.5f / cardinal_count) * temperature_sum_c;
  const float capacity = compute_relative_saturation(temperature_c) * saturation_humidity;
  const float land_rate = neighborhood.local.is_river_bank ? params.river_evaporation_rate
                                                           : params.ground_evaporation_rate;
  const float open_water_mask = temperature_c > sea_freezing_point_c ? center.sea_mask : 0;
  const float evaporation_rate = open_water_mask > 0 ? params.sea_evaporation_rate : land_rate;
  humidity += evaporation_rate * exact::max(capacity - humidity, 0);

  const float rain = humidity * params.drizzle_rate * (1 + 0.7f * prevailing[vertical_motion]) +
                     params.condensation_rate * exact::max(humidity - capacity, 0);
  return {.humidity = exact::clamp(humidity - rain, 0, UINT16_MAX),
          .rain_mm = exact::min(rain * params.rain_mm_per_humidity, max_rain_mm)};
}

}  // namespace worldfarm::climate::weather_kernel
