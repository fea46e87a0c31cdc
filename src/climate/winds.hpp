// Zonal wind belts that shift with the solar declination, and monsoon winds driven by heated land.
#pragma once

#include "geography.hpp"

namespace worldfarm::climate {

inline constexpr float seconds_per_day = 86'400, km_day_per_m_s = seconds_per_day / 1000;

struct Winds {
  /// `declination` is the solar declination relative to Earth's at the June solstice.
  Winds(const Geography& geography, float declination);

  LatticeField heating;        ///< blurred surface heating: about 1 in a wide continent's summer
  LatticeField belt_latitude;  ///< degrees north of the rain belt
  CompassVectorField monsoon;  ///< m/s: the component of the wind that heating drives
  VectorField wind;            ///< km/day
};

}  // namespace worldfarm::climate
