// Generates large worlds, one per group of ranks, each as a checkpointed run in its own directory.
// Worlds of one size take about the same time, so the groups work in synchronous batches.
#pragma once

#include "farm_context.hpp"
#include "work_tracker.hpp"

namespace worldfarm::farm {

/// Generates the worlds that `tracker` assigns. `tracker` is null on non-root ranks. Collective.
void generate_large_worlds(FarmContext& context, WorkTracker* tracker,
                           const FarmCallbacks& callbacks);

}  // namespace worldfarm::farm
