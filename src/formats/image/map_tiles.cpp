// A pyramid of map tiles, ZOOM/X/Y.png, for Leaflet and OpenLayers. At zoom level z the map's
// longer side spans 2^z tiles.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "table.hpp"
#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::formats {
namespace {

constexpr int map_tile_side_pixels = 256;
/// This zoom level alone has up to a million tiles.
constexpr int max_zoom_level = 10;
constexpr render::Color tile_background_color{255, 255, 255};

int compute_max_zoom(const Grid& grid, std::int64_t min_pixels_per_cell) {
  const Size cells = compute_equivalent_size(grid, Topology::square);
  int zoom = 0;
  while (std::int64_t{map_tile_side_pixels} << zoom <
         min_pixels_per_cell * std::max(cells.width, cells.height))
    ++zoom;
  if (zoom > max_zoom_level) {
    throw UsageError(
        std::format("the map tiles would need zoom level {}, but the maximum is {}; lower "
                    "tiles.magnify or use --window",
                    zoom, max_zoom_level));
  }
  return zoom;
}

struct MapTile {
  int zoom;
  Box pixels;
};

/// Indexes the tiles of all zoom levels: by level, and then in row-major order.
class TilePyramid {
 public:
  explicit TilePyramid(const Job& job) {
    const Grid& grid = job.world.grid();
    const int max_zoom = compute_max_zoom(grid, job.options.map_tiles.min_pixels_per_cell);
    for (int zoom = 0; zoom <= max_zoom; ++zoom) {
      image_sizes_.push_back(render::compute_image_size(grid, map_tile_side_pixels << zoom));
      tile_count_ += get_tile_counts(zoom).cell_count();
    }
  }

  int max_zoom() const { return int(image_sizes_.size()) - 1; }
  Size get_image_size(int zoom) const { return image_sizes_[zoom]; }
  std::int64_t tile_count() const { return tile_count_; }

  MapTile get_tile(std::int64_t index) const {
    int zoom = 0;
    while (index >= get_tile_counts(zoom).cell_count()) {
      index -= get_tile_counts(zoom++).cell_count();
    }
    const int column_count = get_tile_counts(zoom).width;
    const Box square{int(index % column_count) * map_tile_side_pixels,
                     int(index / column_count) * map_tile_side_pixels, map_tile_side_pixels,
                     map_tile_side_pixels};
    return {zoom, square.intersect({0, 0, image_sizes_[zoom].width, image_sizes_[zoom].height})};
  }

 private:
  Size get_tile_counts(int zoom) const {
    return {(image_sizes_[zoom].width - 1) / map_tile_side_pixels + 1,
            (image_sizes_[zoom].height - 1) / map_tile_side_pixels + 1};
  }

  std::vector<Size> image_sizes_;
  std::int64_t tile_count_ = 0;
};

Pieces make_map_tile_pieces(const Job& job) {
  const TilePyramid pyramid(job);
  const std::string theme = job.options.map.theme_name();
  return {pyramid.tile_count(), [=, &world = job.world](std::int64_t i) {
            const auto [zoom, pixels] = pyramid.get_tile(i);
            render::Image tile = render::make_filled_image(
                {map_tile_side_pixels, map_tile_side_pixels}, tile_background_color);
            render::blit(tile, render::draw(world, theme, pyramid.get_image_size(zoom), pixels), 0,
                         0);
            return render::encode_png(tile);
          }};
}

void save_map_tiles(const Job& job) {
  const TilePyramid pyramid(job);
  job.for_pieces(make_map_tile_pieces(job), [&](std::int64_t i, std::string_view png) {
    const auto [zoom, pixels] = pyramid.get_tile(i);
    const std::filesystem::path column_directory =
        job.path / std::format("{}/{}", zoom, pixels.x / map_tile_side_pixels);
    if (pixels.y == 0) std::filesystem::create_directories(column_directory);
    write_file(column_directory / std::format("{}.png", pixels.y / map_tile_side_pixels), png);
  });
  const Size image_size = pyramid.get_image_size(pyramid.max_zoom());
  const nlohmann::ordered_json index{{"name", job.options.name},
                                     {"tiles", "{z}/{x}/{y}.png"},
                                     {"tile_size", map_tile_side_pixels},
                                     {"max_zoom", pyramid.max_zoom()},
                                     {"width", image_size.width},
                                     {"height", image_size.height},
                                     {"wrap", wrap_names[int(job.world.grid().wrap)]}};
  write_file(job.path / "index.json", index.dump(2) + "\n");
}

}  // namespace

Format make_map_tiles_format() {
  return {.name = "tiles",
          .help = "A pyramid of map tiles in map.style, for web maps",
          .get_filename = always("tiles"),
          .save = save_map_tiles,
          .parts = {"+([0-9])/+([0-9])/+([0-9]).png"},
          .pieces = make_map_tile_pieces};
}

}  // namespace worldfarm::formats
