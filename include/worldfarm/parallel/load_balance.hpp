// Load balancing: repartitions the map by per-cell cost.
#pragma once

#include <functional>
#include <optional>

#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm {

/// Returns the cost, in any unit, of `cell_count` cells of this tile from (x, y) eastward. A
/// segment is at most one SIMD vector long, as the stencil executor processes it.
using SegmentCost = std::function<int(int x, int y, int cell_count)>;

/// Returns a decomposition that lowers the maximum cost per rank by at least the fraction
/// `min_gain`, or nullopt if it finds none. Collective.
std::optional<DomainDecomposition> compute_rebalance(const DomainDecomposition& domain,
                                                     const SegmentCost& get_cost, double min_gain);

}  // namespace worldfarm
