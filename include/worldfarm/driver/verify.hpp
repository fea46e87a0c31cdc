// Checks the checksums of a run.
#pragma once

#include <filesystem>
#include <string>

#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/storage/verification.hpp"

namespace worldfarm::driver {

/// Checks a run directory, an export directory or a single world.h5, and changes nothing. Every
/// problem has a remedy. Throws a UsageError if `path` is none of these.
storage::VerificationReport verify_run(const std::filesystem::path& path);

/// The command that generates a run's damaged or missing world.h5 again.
std::string format_regenerate_command(const RunDirectory& directory);

}  // namespace worldfarm::driver
