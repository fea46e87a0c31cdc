// Measures how fast a file system accepts checkpoints.
#pragma once

#include <filesystem>

#include "worldfarm/driver/estimate.hpp"

namespace worldfarm::driver {

/// Writes an unlinked temporary file of under 64 MiB in `path`, or in its nearest ancestor that is
/// a directory. Throws a std::runtime_error if that fails.
FileSystemProfile measure_file_system(const std::filesystem::path& path);

}  // namespace worldfarm::driver
