// The time and size of each format. The constants are fitted as docs/checkpoints.md describes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <string_view>
#include <utility>

#include "cost_model.hpp"
#include "outputs.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::driver {
namespace {
using formats::ExportOptions;

/// Nanoseconds on one core, and bytes on disk.
struct FormatCost {
  double ns = 0, bytes = 0;

  FormatCost operator+(FormatCost other) const { return {ns + other.ns, bytes + other.bytes}; }
  FormatCost operator*(double count) const { return {ns * count, bytes * count}; }
};

/// Indexed by MapStyle.
constexpr std::array<FormatCost, 3> map_pixel_costs{{{195, 1.5}, {220, 1.35}, {420, 1.7}}};
constexpr FormatCost layers_pixel_cost{1800, 12}, layers_legend_cost{30e6, 400e3};
constexpr FormatCost textures_pixel_cost{310, 2.6};
constexpr FormatCost image_cell_cost{20, 0};  ///< reading the layers that an image shows
constexpr FormatCost mesh_quad_cost{100, 56};
constexpr FormatCost scenario_source_cell_cost{50, 0}, scenario_cell_cost{55, 7.1};
constexpr FormatCost compressed_scenario_cell_cost{220, 0.4}, scenario_header_cost{0, 2e3};
constexpr FormatCost start_positions_cell_cost{80, 0};
constexpr FormatCost height_sample_cost{35, 1.45}, padding_sample_cost{9, 0.01};
constexpr FormatCost raw_height_sample_cost{5, 2}, height_tile_file_cost{150e3, 100};
/// One core compresses a PNG file while the others render it.
constexpr double max_image_speedup = 3;

double count_cells(const Grid& grid) { return double(grid.cell_count()); }

int get_long_side(Size size) { return std::max(size.width, size.height); }

FormatCost get_map_pixel_cost(const ExportOptions& options) {
  return map_pixel_costs[std::to_underlying(options.map.style)];
}

FormatCost predict_image(const Grid& grid, const ExportOptions& options, FormatCost pixel_cost) {
  const auto pixels = options.map.long_side_pixels;
  const Size size =
      pixels ? render::compute_image_size(grid, *pixels) : render::get_default_image_size(grid);
  return pixel_cost * double(size.cell_count()) + image_cell_cost * count_cells(grid);
}

/// Places are found on a map of limited size.
FormatCost predict_gazetteer(const Grid& grid) {
  constexpr double ns_per_searched_cell = 400, max_searched_cell_count = 150e3, ns_per_cell = 40;
  return {ns_per_searched_cell * std::min(count_cells(grid), max_searched_cell_count) +
              ns_per_cell * count_cells(grid),
          0};
}

FormatCost predict_scenario(const Grid& grid, const ExportOptions& options) {
  const double tile_count = options.freeciv.size
                                ? double(options.freeciv.size->cell_count())
                                : std::min(count_cells(grid), fitted::max_scenario_cell_count);
  const bool is_compressed = options.freeciv.compression != formats::FreecivCompression::none;
  return scenario_header_cost + scenario_source_cell_cost * count_cells(grid) +
         (is_compressed ? compressed_scenario_cell_cost : scenario_cell_cost) * tile_count;
}

FormatCost predict_map(const Grid& grid, const ExportOptions& options) {
  const formats::MapOptions& map = options.map;
  FormatCost cost = predict_image(grid, options, get_map_pixel_cost(options));
  if (map.labels == formats::MapLabels::all ||
      (map.labels == formats::MapLabels::automatic && map.style == formats::MapStyle::fantasy)) {
    cost = cost + predict_gazetteer(grid);
  }
  return map.show_start_positions ? cost + start_positions_cell_cost * count_cells(grid) : cost;
}

FormatCost predict_layers(const Grid& grid, const ExportOptions& options) {
  return predict_image(grid, options, layers_pixel_cost) + layers_legend_cost;
}

FormatCost predict_textures(const Grid& grid, const ExportOptions& options) {
  return predict_image(grid, options, textures_pixel_cost);
}

FormatCost predict_map_tiles(const Grid& grid, const ExportOptions& options) {
  // Deeper zoom levels are refused.
  constexpr std::int64_t tile_side_pixels = 256, max_side_pixels = tile_side_pixels << 10;
  const std::int64_t required_pixels =
      std::int64_t{options.map_tiles.min_pixels_per_cell} *
      get_long_side(formats::compute_equivalent_size(grid, Topology::square));
  FormatCost cost = image_cell_cost * count_cells(grid);
  for (std::int64_t side = tile_side_pixels;; side *= 2) {
    cost = cost + get_map_pixel_cost(options) *
                      double(render::compute_image_size(grid, int(side)).cell_count());
    if (side >= std::min(required_pixels, max_side_pixels)) return cost;
  }
}

FormatCost predict_height_tiles(const Grid& grid, const ExportOptions& options) {
  const Size cells = formats::compute_equivalent_size(grid, Topology::square);
  const auto default_stride =
      int(std::bit_floor(unsigned(std::clamp(std::min(cells.width, cells.height), 16, 1024))));
  const double side = options.height_tiles.samples_per_side.value_or(default_stride + 1);
  const double column_count = std::ceil(cells.width / (side - 1)),
               row_count = std::ceil(cells.height / (side - 1));
  const double sample_count = column_count * row_count * side * side;
  const FormatCost file_cost = height_tile_file_cost * (column_count * row_count);
  if (options.height_tiles.type == formats::HeightTileType::r16)
    return file_cost + raw_height_sample_cost * sample_count;
  // Beyond an edge that does not wrap, a tile repeats the last sample, which compresses to nothing.
  const double varying_sample_count = (grid.wraps_x() ? column_count * side : cells.width) *
                                      (grid.wraps_y() ? row_count * side : cells.height);
  return file_cost + height_sample_cost * varying_sample_count + padding_sample_cost * sample_count;
}

FormatCost predict_geojson(const Grid& grid, const ExportOptions& /*options*/) {
  // Coasts and rivers are lines, so their length grows more slowly than the cell count.
  constexpr double bytes_factor = 380, bytes_exponent = 0.57;
  return predict_gazetteer(grid) +
         FormatCost{20 * count_cells(grid),
                    bytes_factor * std::pow(count_cells(grid), bytes_exponent)};
}

FormatCost predict_mesh(const Grid& grid, const ExportOptions& options) {
  constexpr int max_texture_pixels = 2048;
  ExportOptions texture_options = options;
  texture_options.map.long_side_pixels =
      std::min(get_long_side(render::get_default_image_size(grid)), max_texture_pixels);
  const Size cells = formats::compute_equivalent_size(grid, Topology::square);
  const double scale =
      std::min(1.0, double(options.mesh.max_quads_per_side) / get_long_side(cells));
  return predict_image(grid, texture_options, get_map_pixel_cost(options)) +
         mesh_quad_cost * (count_cells(grid) * scale * scale);
}

/// A format whose cost is proportional to the cell count.
template <FormatCost cell_cost>
FormatCost predict_height_file(const Grid& grid, const ExportOptions& /*options*/) {
  constexpr FormatCost header_cost{0, 1000};
  return header_cost + cell_cost * count_cells(grid);
}

struct FormatModel {
  FormatCost (*predict_cost)(const Grid&, const ExportOptions&);
  double max_speedup = 1;  ///< on any number of cores
};

const FormatModel& get_format_model(std::string_view format_name) {
  static const std::map<std::string_view, FormatModel> models{
      {"freeciv", {predict_scenario}},
      {"map", {predict_map, max_image_speedup}},
      {"layers", {predict_layers, max_image_speedup}},
      {"textures", {predict_textures, max_image_speedup}},
      {"elevation", {predict_height_file<FormatCost{45, 1.4}>}},
      {"elevation8", {predict_height_file<FormatCost{27, 0.37}>}},
      {"raw", {predict_height_file<FormatCost{12, 2}>}},
      {"geotiff", {predict_height_file<FormatCost{58, 4}>}},
      {"asc", {predict_height_file<FormatCost{25, 8.2}>}},
      {"height-tiles", {predict_height_tiles}},
      {"tiles", {predict_map_tiles, std::numeric_limits<double>::infinity()}},
      {"geojson", {predict_geojson}},
      {"gltf", {predict_mesh}}};
  return models.at(format_name);
}

}  // namespace

OutputEstimate estimate_time_lapse(const Grid& grid, int round_count) {
  // A run of more than 120 rounds has between 60 and 120 frames.
  constexpr int frame_side_pixels = 512, typical_frame_count = 95;
  constexpr FormatCost frame_pixel_cost{165, 0.62};
  const auto pixel_count = double(render::compute_image_size(grid, frame_side_pixels).cell_count());
  const FormatCost cost =
      frame_pixel_cost * (pixel_count * std::min(round_count + 1, typical_frame_count));
  return {.seconds = cost.ns * 1e-9, .bytes = cost.bytes};
}

OutputEstimate estimate_outputs(const Grid& grid, const RunOptions& options,
                                const ExportOptions& export_options, int rank_count,
                                int thread_count) {
  const Grid exported_grid = options.window ? make_window_grid(grid, *options.window) : grid;
  const double speedup = predict_speedup(double(rank_count) * thread_count);
  FormatCost total;
  // Distributed formats are written one after another. Each local format is written by one rank,
  // concurrently with them.
  double distributed_ns = 0, total_local_ns = 0, max_local_ns = 0;
  for (const formats::Format* format : select_formats(options)) {
    const FormatModel& model = get_format_model(format->name);
    const FormatCost cost = model.predict_cost(exported_grid, export_options);
    total = total + cost;
    const double wall_ns = cost.ns / std::min(speedup, model.max_speedup);
    (format->pieces ? distributed_ns : total_local_ns) += wall_ns;
    if (!format->pieces) max_local_ns = std::max(max_local_ns, wall_ns);
  }
  const double wall_ns =
      std::max({total.ns / speedup, distributed_ns, total_local_ns / rank_count, max_local_ns});
  return {.seconds = wall_ns * 1e-9, .bytes = total.bytes};
}

}  // namespace worldfarm::driver
