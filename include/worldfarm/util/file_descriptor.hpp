// An owned POSIX file descriptor, whose errors name the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "worldfarm/util/file_error.hpp"

namespace worldfarm {

/// Opening, reading and writing are retried as by `retry_io`.
class FileDescriptor {
 public:
  /// `flags` are those of open(2). If given, `display_path` replaces `file` in error messages.
  FileDescriptor(const std::filesystem::path& file, int flags,
                 const std::filesystem::path& display_path = {});
  ~FileDescriptor();
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  int fd() const { return fd_; }
  const std::filesystem::path& path() const { return path_; }
  std::int64_t size() const;

  /// Writes at the current offset, so it also works on pipes and devices.
  void write(std::string_view bytes) const;
  void write_at(std::int64_t offset, std::string_view bytes) const;
  void write_at(std::int64_t offset, std::span<const std::string_view> buffers) const;
  /// Returns the number of bytes read: fewer than `count` only at the end of the file.
  std::size_t read(char* buffer, std::size_t count) const;
  std::size_t read_at(std::int64_t offset, char* buffer, std::size_t count) const;
  /// Allocates the disk space now, so that later writes cannot fail with ENOSPC.
  void preallocate(std::int64_t bytes) const;
  /// Starts asynchronous writeback of a byte range, which shortens a later `sync`.
  void start_writeback(std::int64_t offset, std::int64_t count) const;
  void sync() const;
  /// Network file systems report a failed write only here.
  void close();

 private:
  std::filesystem::path path_;
  int fd_;
};

}  // namespace worldfarm
