// Binary file streams whose errors state the cause.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>

#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm::formats {

/// An I/O error is a FileError. A missing or truncated file is a UsageError, to whose message the
/// caller adds the path.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  std::int64_t size() const { return size_; }
  void seek(std::int64_t offset) { offset_ = offset; }
  /// Reads exactly `count` bytes at the current position.
  void read(void* bytes, std::size_t count);
  /// Reads up to `max_bytes` from `offset`.
  std::string read_at(std::int64_t offset, std::int64_t max_bytes);

 private:
  FileDescriptor file_;
  std::int64_t size_, offset_ = 0;
};

/// Reports every failure as a std::system_error.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);

  void write(std::string_view bytes);
  /// Writes the binary representation of `items`, little-endian.
  template <class T>
  void write_items(std::span<const T> items) {
    static_assert(std::endian::native == std::endian::little);
    write({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
  }
  /// Closes the file. Throws if any write failed.
  void finish();

 private:
  void check_stream() const;

  std::filesystem::path path_;
  std::ofstream stream_;
};

inline constexpr const char* truncated_file_message =
    "the file is truncated; copy or download it again";

}  // namespace worldfarm::formats
