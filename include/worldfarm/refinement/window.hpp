// Boundary conditions of a refined window: the rivers that cross its edge.
#pragma once

#include <span>
#include <vector>

#include "worldfarm/hydrology/drainage.hpp"
#include "worldfarm/world/world.hpp"

namespace worldfarm::refinement {

/// A point where a river of the planet crosses the edge of a window.
struct RiverCrossing {
  float x, y;             ///< the planet's cell, relative to the window's corner
  float inflow_m3_per_s;  ///< negative for an outlet
};

/// Returns the crossings of `window`, in the same order on every rank. Collective.
std::vector<RiverCrossing> find_river_crossings(const World& planet, Box window);

/// Adds `crossings` to `params`, as outlets and inflows on the edge of `domain`, which is a refined
/// grid of `window`. Collective.
void apply_river_crossings(const DomainDecomposition& domain, const Field<float>& height,
                           Box window, std::span<const RiverCrossing> crossings,
                           hydrology::DrainageParams& params);

}  // namespace worldfarm::refinement
