// Square 16-bit height tiles for game engines. Adjacent tiles share the samples on their common
// edge.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "byte_files.hpp"
#include "quantization.hpp"
#include "square_grid_view.hpp"
#include "strips.hpp"
#include "table.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/render/image.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::formats {
namespace {

constexpr int max_default_tile_stride = 1024;

void for_each_tile_strip(const WorldView& world, Box tile,
                         const std::function<void(std::string_view)>& sink) {
  for (const Box& strip : partition_into_strips(tile, 1 << 19)) {
    sink(render::as_byte_view(
        quantize_elevation(world, strip, gray16_scale, gray16_white_level).samples));
  }
}

void save_height_tile(const WorldView& world, Box tile, HeightTileType type,
                      const std::filesystem::path& path) {
  if (type == HeightTileType::png) {
    render::PngWriter png(path, {tile.width, tile.height}, render::PixelFormat::gray16);
    for_each_tile_strip(world, tile, [&](std::string_view samples) { png.write_rows(samples); });
    png.finish();
  } else {
    OutputFile raw(path);
    for_each_tile_strip(world, tile, [&](std::string_view samples) { raw.write(samples); });
    raw.finish();
  }
}

void save_height_tiles(const Job& job) {
  const SquareGridView resampled(job.world,
                                 compute_equivalent_size(job.world.grid(), Topology::square));
  const WorldView& world = job.world.grid().is_staggered() ? resampled : job.world;
  const Grid& grid = world.grid();
  const int max_stride = std::clamp(std::min(grid.width, grid.height), 16, max_default_tile_stride);
  const HeightTileOptions& options = job.options.height_tiles;
  const int stride = options.samples_per_side ? *options.samples_per_side - 1
                                              : int(std::bit_floor(unsigned(max_stride)));
  const std::string extension(height_tile_type_names[std::to_underlying(options.type)]);
  const std::vector<Box> tiles = partition_into_tiles(grid.size(), stride);

  std::filesystem::create_directories(job.path);
  parallel_for(std::ssize(tiles), [&](std::int64_t i) {
    const Box tile{tiles[i].x, tiles[i].y, stride + 1, stride + 1};
    save_height_tile(
        world, tile, options.type,
        job.path / std::format("height_x{}_y{}.{}", tile.x / stride, tile.y / stride, extension));
  });
  const nlohmann::ordered_json index{
      {"tiles", "height_x{x}_y{y}." + extension},
      {"columns", tiles.back().x / stride + 1},
      {"rows", tiles.back().y / stride + 1},
      {"side", stride + 1},
      {"map_width", grid.width},
      {"map_height", grid.height},
      {"wrap", wrap_names[int(grid.wrap)]},
      {"metres_between_samples", std::round(Geometry(grid).resolution_km() * 1000)},
      {"metres_at_0", gray16_scale.offset_m},
      {"metres_at_65535", gray16_scale.offset_m + gray16_white_level}};
  write_file(job.path / "index.json", index.dump(2) + "\n");
}

}  // namespace

Format make_height_tiles_format() {
  return {.name = "height-tiles",
          .help = "16-bit height tiles with shared edges, for game engines",
          .get_filename = always("height-tiles"),
          .save = save_height_tiles,
          .parts = {"height_x+([0-9])_y+([0-9]).*"}};
}

}  // namespace worldfarm::formats
