// The main loop of a run: advances the simulation, saves checkpoints and handles stop requests.
#pragma once

#include "progress_monitor.hpp"
#include "run_timings.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/run_outcome.hpp"
#include "worldfarm/driver/stop_condition.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/storage/checkpoints.hpp"

namespace worldfarm::driver {

struct RoundLoopContext {
  const RunOptions& options;
  const Communicator& communicator;
  const RunDirectoryLock& lock;
  storage::CheckpointStore& checkpoints;
  ProgressMonitor& monitor;
  StopCondition& stop_condition;
  RunTimings& timings;
  bool is_restored;  ///< whether the initial state came from `checkpoints`
};

/// Advances `simulation` until it is done or must stop. After a stop, its state is in a synced
/// checkpoint. Collective.
RunOutcome run_rounds(Simulation& simulation, const RoundLoopContext& context);

}  // namespace worldfarm::driver
