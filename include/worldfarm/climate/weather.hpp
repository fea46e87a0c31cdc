// One round of weather, whose rainfall drives erosion.
#pragma once

#include <cstdint>

#include "worldfarm/climate/seasons.hpp"
#include "worldfarm/tectonics/ground.hpp"

namespace worldfarm::climate {

struct Atmosphere {
  Atmosphere() = default;
  Atmosphere(const Grid& grid, Box box, const Params& params);

  /// The only prognostic field; the others derive from it or from latitude. See
  /// weather_kernel::saturation_humidity for its scale.
  Field<std::uint16_t> humidity;
  Field<std::uint16_t> rain_mm;  ///< per year, at the last round's rate
  /// The bits of a PackedSnorm8x4: wind x, wind y, sea-level temperature and vertical motion.
  Field<std::int32_t> prevailing;
  float rainfall_factor = 1;  ///< a factor on rainfall
};

/// Updates `humidity` and `rain_mm`. The halos of `height` and `humidity` must be current. A cell
/// evaporates as a river bank where `discharge` exceeds `river_threshold`; both are Float16.
void advect_moisture(const Grid& grid, Atmosphere& atmosphere, const Field<float>& height,
                     const Field<std::uint16_t>& discharge, std::uint16_t river_threshold);

}  // namespace worldfarm::climate
