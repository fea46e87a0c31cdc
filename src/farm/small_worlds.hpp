// Generates small worlds, one per thread, with manager-worker scheduling. On each rank, a
// WorkerPool generates worlds while the main thread appends them to the rank's shard. A few times
// per second, the main thread sends their rows to the root rank and receives more ids.
#pragma once

#include "farm_context.hpp"
#include "work_tracker.hpp"

namespace worldfarm::farm {

/// Generates the worlds that `tracker` assigns. `tracker` is null on non-root ranks. Collective.
void generate_small_worlds(FarmContext& context, WorkTracker* tracker);

}  // namespace worldfarm::farm
