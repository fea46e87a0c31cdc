// The water balance of depressions: fresh lakes, salt lakes and salt pans.
#pragma once

#include <cstdint>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/hydrology/drainage.hpp"
#include "worldfarm/hydrology/runoff.hpp"

namespace worldfarm::hydrology {

inline constexpr float min_lake_depth_m = 6;

/// Discharge is accumulated in integer mL/s, so that the sum is independent of the order.
inline constexpr double milliliters_per_m3 = 1e6;
/// The discharge, in mL/s, of one cell with a runoff of 1 mm/year.
inline double get_discharge_per_runoff_mm(const Grid& grid) {
  return get_discharge_unit_m3_per_s(grid) * 0.001 * milliliters_per_m3;
}

/// Annual evaporation from open water.
inline float compute_potential_evaporation_mm(float celsius) {
  const float t = exact::max(celsius, -8);
  return 300 + 25 * t + 0.05f * t * t * t;
}

struct FlowRouting {
  FilledSurface surface;
  Field<std::int64_t> discharge;  ///< mL/s
};

/// Marks lakes and salt pans in `cover`, and returns the sinks of the endorheic basins in this
/// tile. `routing` must have every depression filled to its spill level. Collective.
std::vector<Outlet> classify_lakes(const DomainDecomposition& domain, const Field<float>& height,
                                   Field<Cover>& cover, const climate::Climate& climate,
                                   const FlowRouting& routing, const DrainageParams& params);

}  // namespace worldfarm::hydrology
