// Depression breaching: the outlet valleys of lakes, which are too narrow for a coarse grid to
// resolve.
#pragma once

#include <cstdint>

#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm::hydrology {

/// Carves a valley from each depression of a drained relief, along its spill path. A lake loses its
/// shallows, and an endorheic basin most of the slopes above its salt pan. Returns the flow
/// direction of each carved cell, and `no_flow` elsewhere. Collective.
Field<std::uint8_t> breach_depressions(const DomainDecomposition& domain, Field<float>& height,
                                       const Field<Cover>& cover);

}  // namespace worldfarm::hydrology
