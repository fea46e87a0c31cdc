// Answers the page's queries about one finished world. Both coordinates of a map position are in
// units of the map's width, from its top left corner.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "http_message.hpp"
#include "world_label.hpp"
#include "world_locator.hpp"
#include "worldfarm/driver/stored_world.hpp"

namespace worldfarm::web {

/// Thread-safe.
class WorldViewer {
 public:
  explicit WorldViewer(WorldLocator locator);

  const driver::StoredWorld& world() const { return world_; }
  /// The path of its world.h5; empty for a library world or a scenario.
  std::filesystem::path get_world_file_path() const;
  /// NAME-TIMESTAMP-seedSEED, for download file names. NAME has only ASCII letters, digits and `_`.
  std::string make_filename_stem() const;

  /// The settings, statistics and geometry. A non-finite statistic is null.
  Response get_metadata() const;
  /// Renders the region `x`, `y`, `width`, `height` of an image of the map in `theme` that is
  /// `full_width` pixels wide.
  Response render_image(const Request& request) const;
  /// The value of every layer at the map position `x`, `y`.
  Response sample_cell(const Request& request) const;
  /// Named seas, ranges and rivers, then towns.
  Response get_places();
  Response get_start_positions();

 private:
  /// An expensive JSON response, computed on first use.
  class CachedResponse {
   public:
    Response get_or_compute(const std::function<Json()>& compute);

   private:
    std::mutex mutex_;
    std::optional<Response> response_;
  };

  WorldLocator locator_;
  driver::StoredWorld world_;
  WorldLabel label_;
  CachedResponse places_, start_positions_;
};

/// Every theme (a map style or a layer), with its legend.
Json describe_themes();

}  // namespace worldfarm::web
