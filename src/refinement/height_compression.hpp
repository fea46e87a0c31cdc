// Refinement works on square-root compressed heights. Interpolated linearly, the deep ocean would
// pull down the adjacent coasts.
#pragma once

#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm::refinement {

/// The compression is nearly linear within this distance of sea level.
inline constexpr float linear_range_m = 150;

inline float compress_height(float height_m) {
  return height_m / exact::sqrt(exact::abs(height_m) + linear_range_m);
}

inline float decompress_height(float value) {
  return value * (exact::abs(value) + exact::sqrt(value * value + 4 * linear_range_m)) / 2;
}

}  // namespace worldfarm::refinement
