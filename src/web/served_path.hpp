// The PATH argument of `worldfarm serve`: a seed library, a run directory or a single world.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

#include "http_message.hpp"
#include "timestamp.hpp"
#include "world_locator.hpp"

namespace worldfarm::web {

class ServedPath {
 public:
  enum class Kind { none, world, run, library };

  /// `path` may be empty. Throws if it does not exist, or is a file that holds no world.
  explicit ServedPath(const std::filesystem::path& path);

  /// Its `kind`, its `name`, and whether it `has_world`.
  Json describe() const;

  /// Each throws an HttpError (404) if the path is of another kind.
  const std::filesystem::path& get_path(Kind expected_kind) const;
  /// The served file, or the world of a finished run.
  WorldLocator locate_world() const;
  WorldLocator locate_library_world(std::int64_t id) const;

 private:
  /// Not cached: the empty directory of a queued batch job later becomes a run or a library.
  Kind detect_kind() const;

  std::filesystem::path path_;
  TimePoint server_start_time_ = std::chrono::system_clock::now();
};

}  // namespace worldfarm::web
