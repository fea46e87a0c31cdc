#pragma once

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"

namespace worldfarm::tectonics {

/// The factor that widens landforms on a grid that is too coarse to resolve their true size.
inline float compute_exaggeration(const Geometry& geometry) {
  return exact::sqrt(1 + exact::square(float(geometry.resolution_km()) / 170));
}

}  // namespace worldfarm::tectonics
