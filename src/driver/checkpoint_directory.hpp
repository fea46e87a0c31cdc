// The `checkpoint` directory of a run, which may be a symbolic link to another file system.
#pragma once

#include <string>

#include "worldfarm/driver/run_directory.hpp"

namespace worldfarm::driver {

/// Throws a UsageError if the directory contains anything that worldfarm did not put there.
void check_checkpoint_directory_owned(const RunDirectory& directory);

/// Moves the checkpoints into a subdirectory, where they stay until a run finishes. `identity` is
/// that of their world, or empty if it is unknown.
void set_aside_checkpoints(const RunDirectory& directory, const std::string& identity);
/// Creates the directory, and moves back any checkpoints that were set aside under `identity`.
void prepare_checkpoint_directory(const RunDirectory& directory, const std::string& identity);
/// Removes the directory, or only its content if it is a link.
void clear_checkpoint_directory(const RunDirectory& directory);

}  // namespace worldfarm::driver
