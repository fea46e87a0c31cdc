// The checksum of all bytes of an index file. It is stored in the two fields of the SQLite header
// that belong to the application (https://www.sqlite.org/fileformat.html#the_database_header):
// `application_id` identifies the index format, and `user_version` holds the checksum.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace worldfarm::catalog {

struct IndexFileStatus {
  enum class State {
    missing,
    other_format,  ///< another release wrote it, or it is no index
    corrupt,       ///< or it belongs to other settings
    intact
  };
  State state = State::missing;
  std::int32_t checksum = 0;  ///< if it is intact, the result of `PRAGMA user_version`
};

/// Reads the entire file. Throws a FileError if it is unreadable.
IndexFileStatus check_index_file(const std::filesystem::path& file, std::string_view settings_id);
/// No connection may have the file open.
void write_index_checksum(const std::filesystem::path& file, std::string_view settings_id);

}  // namespace worldfarm::catalog
