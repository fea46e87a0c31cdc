// The coarse continent layout from which `pangaea` derives its coasts. Its cell count is fixed, so
// every rank computes the same one, and a seed has the same continents on all grids of one aspect
// ratio.
#pragma once

#include "worldfarm/grid/random.hpp"
#include "worldfarm/relief/relief.hpp"

namespace worldfarm::relief {

/// Distance fields, in plan cells, on a square grid with the map's aspect ratio. Halos are filled.
struct ContinentPlan {
  Grid grid;
  Field<float> coast_distance;  ///< positive inland, negative at sea
  /// The distance to the nearest line that must stay sea: the map's edge, or the midline between
  /// two continents.
  Field<float> divide_distance;
};

ContinentPlan plan_continents(Point extent, const PangaeaRules& rules, int continent_count,
                              double land_fraction, Random random);

}  // namespace worldfarm::relief
