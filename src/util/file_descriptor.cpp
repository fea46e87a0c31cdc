#include "worldfarm/util/file_descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <cerrno>
#include <climits>
#include <format>
#include <system_error>
#include <utility>
#include <vector>

namespace worldfarm {
namespace {

/// Repeats `call(bytes_done)` until `count` bytes are transferred or the file ends.
template <class Call>
std::size_t transfer(std::string_view verb, const std::filesystem::path& file, std::size_t count,
                     const Call& call) {
  std::size_t done = 0;
  int failure_count = 0;
  while (done < count) {
    const ssize_t byte_count = call(done);
    if (byte_count == 0) break;
    if (byte_count > 0) {
      done += byte_count;
    } else if (const int error = errno;
               error != EINTR && !wait_before_retry(error, ++failure_count)) {
      throw_file_error(verb, file, error);
    }
  }
  return done;
}

}  // namespace

FileDescriptor::FileDescriptor(const std::filesystem::path& file, int flags,
                               const std::filesystem::path& display_path)
    : path_(display_path.empty() ? file : display_path), fd_(retry_io([&] {
        const int fd = ::open(file.c_str(), flags | O_CLOEXEC, 0666);
        if (fd < 0)
          throw_file_error((flags & O_ACCMODE) == O_RDONLY ? "read" : "write", path_, errno);
        return fd;
      })) {}

FileDescriptor::~FileDescriptor() {
  if (fd_ >= 0) ::close(fd_);
}

std::int64_t FileDescriptor::size() const {
  struct stat status{};
  if (fstat(fd_, &status) != 0) throw_file_error("read", path_, errno);
  return status.st_size;
}

void FileDescriptor::write(std::string_view bytes) const {
  transfer("write", path_, bytes.size(), [&](std::size_t done) {
    return ::write(fd_, bytes.data() + done, bytes.size() - done);
  });
}

void FileDescriptor::write_at(std::int64_t offset, std::string_view bytes) const {
  transfer("write", path_, bytes.size(), [&](std::size_t done) {
    return pwrite(fd_, bytes.data() + done, bytes.size() - done, offset + off_t(done));
  });
}

void FileDescriptor::write_at(std::int64_t offset,
                              std::span<const std::string_view> buffers) const {
  while (!buffers.empty()) {
    const std::span batch = buffers.first(std::min<std::size_t>(buffers.size(), IOV_MAX));
    std::vector<iovec> iovecs;
    for (const std::string_view buffer : batch) {
      iovecs.push_back({const_cast<char*>(buffer.data()), buffer.size()});
    }
    // After a short write, the remainder is written buffer by buffer, which reports any error.
    std::size_t written =
        std::max<ssize_t>(0, pwritev(fd_, iovecs.data(), int(iovecs.size()), offset));
    for (const std::string_view buffer : batch) {
      const std::size_t done = std::min(written, buffer.size());
      write_at(offset + off_t(done), buffer.substr(done));
      written -= done;
      offset += std::ssize(buffer);
    }
    buffers = buffers.subspan(batch.size());
  }
}

std::size_t FileDescriptor::read(char* buffer, std::size_t count) const {
  return transfer("read", path_, count,
                  [&](std::size_t done) { return ::read(fd_, buffer + done, count - done); });
}

std::size_t FileDescriptor::read_at(std::int64_t offset, char* buffer, std::size_t count) const {
  return transfer("read", path_, count, [&](std::size_t done) {
    return pread(fd_, buffer + done, count - done, offset + off_t(done));
  });
}

void FileDescriptor::preallocate(std::int64_t bytes) const {
  int error = EINTR;
  while (error == EINTR) error = posix_fallocate(fd_, 0, bytes);
  if (error != 0) throw_file_error("write", path_, error);
}

void FileDescriptor::start_writeback(std::int64_t offset, std::int64_t count) const {
  constexpr std::int64_t min_bytes = 1 << 18;  // smaller ranges are cheaper to flush together
  // Only a hint: `sync` reports any failure.
  if (count >= min_bytes) sync_file_range(fd_, offset, count, SYNC_FILE_RANGE_WRITE);
}

void FileDescriptor::sync() const {
  // EINVAL: the file system does not support fsync, as is common for directories.
  if (fsync(fd_) != 0 && errno != EINVAL) throw_file_error("write", path_, errno);
}

void FileDescriptor::close() {
  if (::close(std::exchange(fd_, -1)) != 0 && errno != EINTR)
    throw_file_error("write", path_, errno);
}

}  // namespace worldfarm
