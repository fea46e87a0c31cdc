// Whether a ship can sail around the world: the statistic `sail_round`.
#pragma once

#include "worldfarm/parallel/connected_components.hpp"
#include "worldfarm/world/world.hpp"

namespace worldfarm::classify {

/// Whether the ocean contains a closed path with a nonzero winding number in x. `components` must
/// label the ocean without column 0, so that no component spans the seam. Collective.
bool can_circumnavigate(const World& world, const ConnectedComponents& components);

}  // namespace worldfarm::classify
