// The store of maps generated from the page. All of its state is on disk, so it survives a restart
// and several servers can share it:
//   maps/ID/         carousel.json, world.h5, manifest.toml, thumbnail.png and optionally `kept`
//   history/ID.json  the carousel.json of an evicted map
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "timestamp.hpp"
#include "world_locator.hpp"
#include "worldfarm/driver/stored_world.hpp"

namespace worldfarm::web {

/// Kept maps do not count toward the capacity, and do not expire.
inline constexpr std::size_t carousel_capacity = 15;
inline constexpr std::chrono::hours map_lifetime{24};

/// The contents of a carousel.json, and the map's `kept` marker.
struct MapRecord {
  std::string id;  ///< TIMESTAMP-SEED
  TimePoint creation_time;
  std::string name, seed, size, digest, manifest;
  bool is_kept = false;
};

class Carousel {
 public:
  /// Creates `directory` if necessary, and evicts expired maps.
  explicit Carousel(const std::filesystem::path& directory);

  /// `write_world` must write a world.h5 to the given path. Returns the id of the new map.
  std::string add_map(const driver::WorldSummary& summary, const std::string& thumbnail_png,
                      const std::function<void(const std::filesystem::path&)>& write_world) const;
  /// Evicts the maps that exceed `carousel_capacity` or `map_lifetime` to the history. Returns the
  /// remaining maps, newest first.
  std::vector<MapRecord> evict_and_list_maps() const;
  /// Newest first.
  std::vector<MapRecord> list_history(std::size_t offset, std::size_t max_count) const;

  /// Each throws an HttpError (404) if no map has this `id`.
  void set_kept(const std::string& id, bool is_kept) const;
  WorldLocator locate_world(const std::string& id) const;
  std::filesystem::path get_thumbnail_path(const std::string& id) const;

 private:
  MapRecord get_record(const std::string& id) const;
  /// Returns `base_id`, with a numeric suffix if the carousel or the history already has it.
  std::string create_map_directory(const std::string& base_id) const;
  std::filesystem::path get_history_path(const std::string& id) const;
  void evict_map(const std::string& id) const;

  std::filesystem::path maps_directory_, history_directory_, lock_path_;
};

}  // namespace worldfarm::web
