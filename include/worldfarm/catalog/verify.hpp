// Checks the checksums of a seed library.
#pragma once

#include <filesystem>

#include "worldfarm/storage/verification.hpp"

namespace worldfarm::catalog {

/// Checks a library, or passes any other path to driver::verify_run. It changes nothing, and holds
/// one world in memory at a time. Every problem has a remedy, and a shard has at most one problem.
storage::VerificationReport verify_path(const std::filesystem::path& path);

}  // namespace worldfarm::catalog
