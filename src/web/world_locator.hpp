#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "timestamp.hpp"

namespace worldfarm::web {

/// Identifies a stored world, and is its key in the ViewerCache.
struct WorldLocator {
  /// A run directory, a world.h5, a Freeciv scenario or a seed library.
  std::filesystem::path path;
  std::optional<std::int64_t> library_world_id{};  ///< set if `path` is a seed library
  /// Distinguishes successive worlds at the same `path`, and appears in download file names.
  TimePoint creation_time;

  bool operator==(const WorldLocator&) const = default;
};

}  // namespace worldfarm::web
