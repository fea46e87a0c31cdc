#include "worldfarm/util/file_error.hpp"

#include <cerrno>
#include <chrono>
#include <format>
#include <system_error>
#include <thread>

namespace worldfarm {

void throw_file_error(std::string_view verb, const std::filesystem::path& file, int error_number) {
  const bool is_disk_full = error_number == ENOSPC || error_number == EDQUOT;
  throw FileError(std::format("cannot {} {}: {}{}", verb, file.string(),
                              std::generic_category().message(error_number),
                              is_disk_full ? "; free some space and try again" : ""),
                  error_number);
}

bool is_missing_file(int error_number) {
  return error_number == ENOENT || error_number == ENOTDIR || error_number == EISDIR;
}

bool wait_before_retry(int error_number, int failure_count) {
  constexpr int max_retry_count = 3;
  constexpr std::chrono::milliseconds first_delay{10};
  const bool is_transient = error_number == EIO || error_number == ESTALE || error_number == EACCES;
  if (!is_transient || failure_count > max_retry_count) return false;
  std::this_thread::sleep_for(first_delay * (1 << 2 * (failure_count - 1)));
  return true;
}

std::filesystem::file_type get_file_type(const std::filesystem::path& path) {
  return retry_io([&] {
    std::error_code error;
    const std::filesystem::file_type type = std::filesystem::status(path, error).type();
    if (error && !is_missing_file(error.value())) throw_file_error("read", path, error.value());
    return type;
  });
}

bool path_exists(const std::filesystem::path& path) {
  return get_file_type(path) != std::filesystem::file_type::not_found;
}

}  // namespace worldfarm
