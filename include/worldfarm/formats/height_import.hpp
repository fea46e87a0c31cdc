// Opens and validates a height file of any supported format.
#pragma once

#include <filesystem>
#include <format>
#include <string>
#include <string_view>

#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/formats/import_options.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::formats {

/// Calls `function`, and prepends `path` to the message of any UsageError. The functions below
/// leave the path out of their messages.
template <class Function>
auto prefix_errors_with_path(const std::filesystem::path& path, const Function& function) {
  try {
    return function();
  } catch (const UsageError& error) {
    const std::string_view message = error.what();
    if (message.starts_with(path.string())) throw;
    throw UsageError(std::format("{}: {}", path.string(), message));
  }
}

/// Detects the format and reads the header. The result's `read` yields meters above sea level, with
/// missing values filled; it throws a UsageError for an implausible or unfilled cell.
HeightFile open_height_file(const std::filesystem::path& path, const ImportOptions& options);

/// Reads every cell of a result of `open_height_file`, so that an invalid file fails before the run
/// starts.
void validate_heights(const HeightFile& file, const ImportOptions& options);

/// A 64-bit XXH3 hash of the file's content, chained over 1 MiB blocks, as 16 hexadecimal digits.
std::string compute_file_checksum(const std::filesystem::path& path);

}  // namespace worldfarm::formats
