// Writes all requested outputs of a stored world, in parallel over ranks and threads.
#pragma once

#include <vector>

#include "output_writer.hpp"
#include "worldfarm/driver/callbacks.hpp"
#include "worldfarm/driver/run_outcome.hpp"
#include "worldfarm/driver/stop_condition.hpp"
#include "worldfarm/formats/formats.hpp"

namespace worldfarm::driver {

/// The requested formats without duplicates. `install` implies the Freeciv format.
std::vector<const formats::Format*> select_formats(const RunOptions& options);

/// If a format fails, the others are still written and its error is thrown afterwards.
/// Collective.
RunOutcome write_outputs(const OutputRequest& request, const RunDirectoryLock& lock,
                         StopCondition& stop_condition, const Communicator& communicator,
                         const RunCallbacks& callbacks);

}  // namespace worldfarm::driver
