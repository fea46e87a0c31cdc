// The inputs that all seasons share: land distribution, annual insolation and ocean currents.
#pragma once

#include "relief_fields.hpp"
#include "worldfarm/climate/seasons.hpp"
#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm::climate {

/// A vector field in east and north components.
struct CompassVectorField {
  LatticeField east, north;
};

inline float gaussian(float x, float width) { return exact::exp(-exact::square(x * (1 / width))); }
/// About x / knee near 0, and ±1 far from it.
inline float soft_sign(float x, float knee) { return x / exact::sqrt(x * x + knee * knee); }
/// 1 in the north and -1 in the south, vanishing at the equator like the Coriolis parameter.
inline float smooth_hemisphere_sign(float latitude) { return soft_sign(latitude, 12); }

struct Geography {
  /// `grid` may be the planet's or a window's: it only determines where the poles are.
  Geography(const ReliefFields& relief, const Grid& grid, const Params& params);

  /// The gradient of a field blurred over `radius_km`, scaled to 1 at a unit step. The halo of
  /// `field` must be filled.
  CompassVectorField compute_scaled_gradient(const LatticeField& field, float radius_km) const;
  VectorField to_map_axes(const CompassVectorField& compass) const;

  Lattice lattice;
  LatticeField land, height_km;
  VectorField land_gradient, height_gradient;  ///< per km
  VectorField north;                           ///< unit vector
  LatticeField latitude;
  LatticeField effective_latitude;  ///< the latitude that the climate belts follow
  LatticeField rain_noise;          ///< natural logarithm of a factor on the rain
  LatticeField mean_c;              ///< zonal annual mean at sea level
  LatticeField west_coast_index;    ///< about 1 near a long west coast, -1 near an east coast
  LatticeField upwelling;           ///< about 1 near a subtropical west coast
  LatticeField island_index;        ///< about 1 on land far out at sea
  LatticeField current_k;           ///< sea temperature anomaly due to currents
  float insolation_contrast;        ///< annual, equator minus pole; 1 for Earth
  float declination_amplitude;      ///< of the solar declination; 1 for Earth
};

}  // namespace worldfarm::climate
