// A directory listing that retries a transient error, and throws a FileError instead of taking any
// error for absence.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace worldfarm::catalog {

/// Empty if `directory` does not exist.
std::set<std::string> list_filenames(const std::filesystem::path& directory);

}  // namespace worldfarm::catalog
