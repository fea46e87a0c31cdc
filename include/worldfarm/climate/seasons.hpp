// The seasonal climate of a finished relief. The large-scale climate is solved on a coarse lattice
// that every rank replicates; the effects of height, sea breeze and rain shadow are then added per
// cell.
#pragma once

#include <cstdint>

#include "worldfarm/climate/coarse_relief.hpp"
#include "worldfarm/climate/koppen.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm::climate {

struct Params {
  double warmth = 0.5, wetness = 0.5;  ///< 0 to 1; 0.5 for Earth
  double tilt_degrees = 23.44;
  std::uint64_t seed = 0;
};

/// Summer is the half of the year in which the sun is in the cell's hemisphere.
struct Climate {
  Field<float> temperature;                                    ///< °C, annual mean
  Field<float> rain;                                           ///< mm/year
  Field<std::int16_t> summer_temperature, winter_temperature;  ///< 0.01 °C: warmest, coldest month
  Field<std::uint16_t> summer_rain, winter_rain;               ///< mm per half year
  Field<Koppen> koppen;  ///< set for every cell, as if it were land
};

/// Computes the climate of this rank's tile. The grid covers the planet of `coarse_relief`, or a
/// window of it (see Grid::placement). Collective.
Climate compute_climate(const DomainDecomposition& domain, const Field<float>& elevation,
                        const CoarseRelief& coarse_relief, const Params& params);

}  // namespace worldfarm::climate
