// Executes one run: rounds, checkpoints, world.h5 and outputs. This header also includes the
// interfaces that a front end uses with it.
#pragma once

#include <filesystem>

#include "worldfarm/driver/callbacks.hpp"
#include "worldfarm/driver/export.hpp"
#include "worldfarm/driver/plan.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/driver/run_outcome.hpp"
#include "worldfarm/driver/stop_signals.hpp"
#include "worldfarm/simulation/simulation.hpp"

namespace worldfarm::driver {

/// Generates the plan's world, resuming from a checkpoint if its directory has one. Logs the
/// estimate of a long run, the timing report and, after a stop, the `resume` command. Collective.
RunOutcome execute_run(const RunPlan& plan, const Communicator& communicator,
                       const RunCallbacks& callbacks);
/// Calls `plan_run` and executes the plan. Collective.
RunOutcome execute_run(const Settings& settings, const std::filesystem::path& directory,
                       const Communicator& communicator, const RunCallbacks& callbacks);

}  // namespace worldfarm::driver
