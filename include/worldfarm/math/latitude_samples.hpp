// Latitude and the direction of north, for a planet whose poles are edges or points.
#pragma once

#include <vector>

#include "worldfarm/math/noise.hpp"

namespace worldfarm {

/// Grid::compute_latitude and Grid::compute_north for a batch of planet coordinates.
struct LatitudeSamples {
  LatitudeSamples(const Grid& planet, const PlanetCoordinates& coordinates);

  std::vector<float> latitude, north_x, north_y;
};

}  // namespace worldfarm
