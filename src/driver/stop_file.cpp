#include "worldfarm/driver/stop_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace worldfarm::driver {
namespace {

constexpr double root_stop_poll_interval_s = 1;

/// An NFS client caches the absence of a file until it revalidates the directory, which opening
/// the directory forces. An error counts as absence, since the next poll retries.
bool exists_uncached(const std::filesystem::path& file) {
  const int directory_fd = open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory_fd >= 0) close(directory_fd);
  return access(file.c_str(), F_OK) == 0;
}

}  // namespace

StopFilePoller::StopFilePoller(const Communicator& communicator)
    : poll_interval_s_(root_stop_poll_interval_s *
                       (communicator.is_root() ? 1 : communicator.size())) {
  if (const char* path = std::getenv(stop_file_variable)) stop_file_ = path;
}

bool StopFilePoller::is_stop_requested() {
  if (stop_file_.empty() || is_stop_requested_) return is_stop_requested_;
  if (has_polled_ && poll_timer_.elapsed_seconds() < poll_interval_s_) return false;
  has_polled_ = true;
  poll_timer_.restart();
  is_stop_requested_ = exists_uncached(stop_file_);
  return is_stop_requested_;
}

}  // namespace worldfarm::driver
