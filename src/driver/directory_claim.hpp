// Decides whether a plan may use its directory, and prepares the directory for it.
#pragma once

#include <filesystem>
#include <optional>

#include "recorded_output.hpp"
#include "worldfarm/driver/plan.hpp"
#include "worldfarm/driver/run_directory.hpp"

namespace worldfarm::driver {

/// Returns the run in the plan's directory if it is of the plan's world, finished or not. Throws a
/// UsageError if the directory contains anything else, unless `force` is set.
std::optional<ExistingRun> check_directory_available(const RunPlan& plan);

/// Whether the plan would use its directory even without `force`.
bool is_directory_available_unforced(RunPlan plan);

/// Throws a UsageError if claiming the directory would remove `input`, which the plan reads.
void check_input_preserved(const RunPlan& plan, const std::filesystem::path& input);

/// Calls `check_directory_available`, and makes the plan's run that of the directory. Nothing of an
/// earlier run is removed yet. Returns whether the plan's world is already in world.h5.
bool claim_directory(const RunPlan& plan, const RunDirectoryLock& lock, const LogCallback& log);

/// Removes the outputs of the worlds that the run replaces. Its own world.h5 must be on disk.
void remove_replaced_outputs(const RunDirectoryLock& lock, const LogCallback& log);

/// Updates the manifest, removes the checkpoints and records the run as finished.
void finish_run_directory(const RunPlan& plan, const RunDirectoryLock& lock,
                          const LogCallback& log);

}  // namespace worldfarm::driver
