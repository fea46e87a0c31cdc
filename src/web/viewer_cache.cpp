#include "viewer_cache.hpp"

#include <algorithm>
#include <filesystem>

namespace worldfarm::web {

std::shared_ptr<WorldViewer> ViewerCache::get_or_open(const WorldLocator& locator) {
  const auto open_viewer = [this, locator] {
    const auto make_viewer = [&] { return std::make_shared<WorldViewer>(locator); };
    return locator.library_world_id ? library_open_semaphore_.run_with_permit(make_viewer)
                                    : make_viewer();
  };
  std::unique_lock lock(mutex_);
  if (const auto entry = std::ranges::find(entries_, locator, &Entry::locator);
      entry != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, entry);
  } else {
    entries_.push_front({locator, std::async(std::launch::deferred, open_viewer)});
  }
  const auto future_viewer = entries_.front().viewer;
  lock.unlock();
  future_viewer.wait();
  lock.lock();
  try {
    const std::shared_ptr<WorldViewer>& viewer = future_viewer.get();
    while (entries_.size() > capacity) entries_.pop_back();
    return viewer;
  } catch (...) {
    // Failures are not cached, so the next request retries.
    entries_.remove_if([&](const Entry& entry) { return entry.locator == locator; });
    throw;
  }
}

void ViewerCache::close_deleted_worlds() {
  const std::scoped_lock lock(mutex_);
  entries_.remove_if(
      [](const Entry& entry) { return !std::filesystem::exists(entry.locator.path); });
}

}  // namespace worldfarm::web
