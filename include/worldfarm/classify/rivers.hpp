// The density of the river network.
#pragma once

#include "worldfarm/grid/grid.hpp"

namespace worldfarm::classify {

/// Returns the fraction of land cells whose discharge qualifies as a river. A finer grid resolves
/// more rivers, but each covers less area. `wetness` is 0 to 1.
double get_river_fraction(const Grid& grid, double wetness);

}  // namespace worldfarm::classify
