// The large-scale climate on the lattice, for the two solstices and one equinox that represents
// both.
#pragma once

#include <array>
#include <cstdint>

#include "relief_fields.hpp"
#include "worldfarm/climate/seasons.hpp"

namespace worldfarm::climate {

struct LargeScaleClimate {
  LargeScaleClimate(const ReliefFields& relief, const Grid& grid, const Params& params);

  /// Sea-level temperature and daily rain at the northern solstice, the equinox and the southern
  /// solstice; then the effective latitude, the land fraction, and the rain-weighted annual mean
  /// wind in m/s.
  // clang-format off
  enum Variable : std::uint8_t {
    north_c, equinox_c, south_c, north_mm, equinox_mm, south_mm, latitude, coarse_land,
    wind_right, wind_down, variable_count };
  // clang-format on

  Lattice lattice{};
  std::array<LatticeField, variable_count> fields;  ///< halos filled
};

}  // namespace worldfarm::climate
