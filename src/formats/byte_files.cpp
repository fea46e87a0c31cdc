#include "byte_files.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::formats {
namespace {

/// Returns `path`. Opening a pipe would block, so the type is checked first.
std::filesystem::path require_regular_input(const std::filesystem::path& path) {
  const std::filesystem::file_type type = get_file_type(path);
  if (type == std::filesystem::file_type::not_found) {
    throw UsageError("cannot be read: " + std::generic_category().message(ENOENT));
  }
  if (type != std::filesystem::file_type::regular) {
    throw UsageError("not a regular file; directories and pipes are not supported");
  }
  return path;
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : file_(require_regular_input(path), O_RDONLY), size_(retry_io([&] { return file_.size(); })) {}

void InputFile::read(void* bytes, std::size_t count) {
  if (file_.read_at(offset_, static_cast<char*>(bytes), count) != count) {
    throw UsageError(truncated_file_message);
  }
  offset_ += std::int64_t(count);
}

std::string InputFile::read_at(std::int64_t offset, std::int64_t max_bytes) {
  std::string bytes(std::clamp<std::int64_t>(size_ - offset, 0, max_bytes), '\0');
  seek(offset);
  read(bytes.data(), bytes.size());
  return bytes;
}

OutputFile::OutputFile(const std::filesystem::path& path)
    : path_(path), stream_(path, std::ios::binary) {
  check_stream();
}

void OutputFile::write(std::string_view bytes) {
  stream_.write(bytes.data(), std::streamsize(bytes.size()));
  check_stream();
}

void OutputFile::finish() {
  stream_.close();
  check_stream();
}

void OutputFile::check_stream() const {
  if (!stream_) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
}

}  // namespace worldfarm::formats
