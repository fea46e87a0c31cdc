// The only interface to minizip.
#pragma once

#include <filesystem>

namespace worldfarm::web {

/// Archives the files under `directory` as `root_name/RELATIVE_PATH`. It stores them without
/// compression, because the directory formats consist of compressed images.
void write_zip_archive(const std::filesystem::path& archive_path,
                       const std::filesystem::path& directory,
                       const std::filesystem::path& root_name);

}  // namespace worldfarm::web
