// Detects whether a job has saved work, which decides whether it is requeued.
#pragma once

#include <string>

#include "worldfarm/driver/run_directory.hpp"

namespace worldfarm::driver {

/// Returns a string that changes whenever a run or an export saves a round or a file in the
/// directory, which must exist. Work that a live process has not saved does not affect it.
std::string get_saved_progress_token(const RunDirectory& directory);

}  // namespace worldfarm::driver
