// A least-recently-used cache of open worlds.
#pragma once

#include <cstddef>
#include <future>
#include <list>
#include <memory>
#include <mutex>

#include "semaphore.hpp"
#include "world_locator.hpp"
#include "world_viewer.hpp"

namespace worldfarm::web {

/// Thread-safe.
class ViewerCache {
 public:
  /// Opening a world blocks only the requests for that world. It can be slow, because a library
  /// that stores only statistics regenerates the world.
  std::shared_ptr<WorldViewer> get_or_open(const WorldLocator& locator);
  /// Closes the worlds whose files have been deleted, which releases their disk space.
  void close_deleted_worlds();

 private:
  static constexpr std::size_t capacity = 4;
  static constexpr int max_concurrent_library_opens = 2;

  struct Entry {
    WorldLocator locator;
    /// Deferred: the first thread that waits for it opens the world.
    std::shared_future<std::shared_ptr<WorldViewer>> viewer;
  };

  Semaphore library_open_semaphore_{max_concurrent_library_opens};
  std::mutex mutex_;
  std::list<Entry> entries_;  ///< most recently used first
};

}  // namespace worldfarm::web
