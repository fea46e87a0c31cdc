// I/O errors, which are never evidence that a file is corrupt.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace worldfarm {

/// A failed system call on a file, as opposed to invalid content.
struct FileError : std::runtime_error {
  FileError(const std::string& message, int errno_value)
      : std::runtime_error(message), error_number(errno_value) {}
  int error_number;
};

/// Throws the FileError "cannot VERB FILE: CAUSE", from an errno value.
[[noreturn]] void throw_file_error(std::string_view verb, const std::filesystem::path& file,
                                   int error_number);

/// Whether an errno value means that no file is at the path.
bool is_missing_file(int error_number);

/// Sleeps and returns true if a call that has failed `failure_count` times, most recently with this
/// errno value, should be repeated. Network file systems return EIO, ESTALE and EACCES transiently.
bool wait_before_retry(int error_number, int failure_count);

/// Calls `operation` until it returns, or throws anything but a transient FileError, a few times at
/// most. Never retry a sync: Linux reports a lost write only once.
template <class Operation>
auto retry_io(const Operation& operation) {
  for (int failure_count = 1;; ++failure_count) {
    try {
      return operation();
    } catch (const FileError& error) {
      if (!wait_before_retry(error.error_number, failure_count)) throw;
    }
  }
}

/// These follow symbolic links, retry a transient error, and throw a FileError instead of taking
/// any error for absence.
std::filesystem::file_type get_file_type(const std::filesystem::path& path);
bool path_exists(const std::filesystem::path& path);

}  // namespace worldfarm
