// The rendered PNG formats: the map, one image per layer with its legend, and textures for 3-D
// tools.
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <format>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table.hpp"
#include "worldfarm/classify/places.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/parallel/message_buffer.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/render/sheet.hpp"
#include "worldfarm/render/textures.hpp"

namespace worldfarm::formats {
namespace {

using render::PixelFormat;
using render::PngWriter;

Size get_output_image_size(const Job& job) {
  const Grid& grid = job.world.grid();
  const std::optional<int> pixels = job.options.map.long_side_pixels;
  return pixels ? render::compute_image_size(grid, *pixels) : render::get_default_image_size(grid);
}

std::vector<Box> get_image_strips(Size size) {
  return render::split_into_strips({0, 0, size.width, size.height});
}

render::Annotations make_annotations(const Job& job) {
  const MapOptions& map = job.options.map;
  const bool is_fantasy = map.style == MapStyle::fantasy;
  render::Annotations annotations{job.options.name};
  if (map.labels == MapLabels::all || (map.labels == MapLabels::automatic && is_fantasy)) {
    annotations.places = classify::build_gazetteer(job.world, job.options.seed);
    if (is_fantasy && !render::can_render_text(annotations.title) && job.log) {
      job.log(
          "the map has no title, because its font lacks some characters of the name; use another "
          "--name");
    }
  }
  if (map.show_start_positions) {
    annotations.starts = compute_start_positions(job.world, job.options).cells;
    if (annotations.starts.empty() && job.log) {
      job.log("the world has no start positions to mark on the map");
    }
  }
  return annotations;
}

/// One piece per strip of the image.
Pieces make_map_pieces(const Job& job) {
  const Size size = get_output_image_size(job);
  const std::string theme = job.options.map.theme_name();
  const auto sheet =
      std::make_shared<const render::Sheet>(job.world, theme, size, make_annotations(job));
  const std::vector<Box> strips = render::split_into_strips({0, 0, size.width, size.height}, theme);
  return {std::ssize(strips),
          [=](std::int64_t i) { return to_bytes(sheet->draw(strips[i]).pixels); }};
}

void save_map(const Job& job) {
  PngWriter file(job.path, get_output_image_size(job), PixelFormat::rgb, job.options.manifest);
  job.for_pieces(make_map_pieces(job),
                 [&](std::int64_t, std::string_view strip) { file.write_rows(strip); });
  file.finish();
}

/// The themes that have a legend.
std::vector<std::string> get_layer_themes() {
  std::vector<std::string> themes = render::get_theme_names();
  std::erase_if(themes,
                [](const std::string& theme) { return render::get_legend_entries(theme).empty(); });
  return themes;
}

/// One piece per strip, ordered by layer and then by strip.
Pieces make_layer_pieces(const Job& job) {
  const Size size = get_output_image_size(job);
  const std::vector<std::string> themes = get_layer_themes();
  const std::vector<Box> strips = get_image_strips(size);
  return {std::ssize(themes) * std::ssize(strips), [=, &world = job.world](std::size_t i) {
            const std::string& theme = themes[i / strips.size()];
            return to_bytes(render::draw(world, theme, size, strips[i % strips.size()]).pixels);
          }};
}

void save_layers(const Job& job) {
  const Size size = get_output_image_size(job);
  const std::vector<std::string> themes = get_layer_themes();
  const std::size_t strip_count = get_image_strips(size).size();
  std::filesystem::create_directory(job.path);
  std::optional<PngWriter> file;
  render::Image legend;
  job.for_pieces(make_layer_pieces(job), [&](std::size_t i, std::string_view strip) {
    if (i % strip_count == 0) {
      const std::string& theme = themes[i / strip_count];
      legend = render::draw_legend(render::get_legend(theme), size.width);
      file.emplace(job.path / (theme + ".png"), Size{size.width, size.height + legend.height},
                   PixelFormat::rgb, job.options.manifest);
    }
    file->write_rows(strip);
    if ((i + 1) % strip_count != 0) return;
    file->write_rows(legend);
    file->finish();
  });
}

/// Each piece contains one strip of the color map, the normal map and every material weight map.
Pieces make_texture_pieces(const Job& job) {
  const Size size = get_output_image_size(job);
  const std::vector<Box> strips = get_image_strips(size);
  return {std::ssize(strips), [=, &world = job.world](std::int64_t i) {
            const render::Textures textures = render::draw_textures(world, size, strips[i]);
            std::string piece;
            MessageBuffer::append_bytes(piece, render::as_byte_view(textures.color.pixels));
            MessageBuffer::append_bytes(piece, render::as_byte_view(textures.normal.pixels));
            for (const auto& weights : textures.weights) {
              MessageBuffer::append_bytes(piece, render::as_byte_view(weights));
            }
            return piece;
          }};
}

void save_textures(const Job& job) {
  const Size size = get_output_image_size(job);
  const std::string& manifest = job.options.manifest;
  std::filesystem::create_directory(job.path);
  std::deque<PngWriter> files;
  files.emplace_back(job.path / "colour.png", size, PixelFormat::rgb, manifest);
  files.emplace_back(job.path / "normal.png", size, PixelFormat::rgb, manifest);
  for (const std::string_view material : render::material_names) {
    files.emplace_back(job.path / std::format("weight-{}.png", material), size, PixelFormat::gray8,
                       manifest);
  }
  job.for_pieces(make_texture_pieces(job), [&](std::int64_t, std::string_view piece) {
    MessageBuffer strips(piece);
    for (PngWriter& file : files) file.write_rows(strips.read_bytes());
  });
  for (PngWriter& file : files) file.finish();
}

}  // namespace

Format make_map_format() {
  return {.name = "map",
          .help = "A map image in map.style, with the manifest embedded",
          .get_filename = always("map.png"),
          .save = save_map,
          .pieces = make_map_pieces};
}

Format make_layers_format() {
  std::vector<std::string> filenames = get_layer_themes();
  for (std::string& filename : filenames) filename += ".png";
  return {.name = "layers",
          .help = "An image of each layer, with its legend",
          .get_filename = always("layers"),
          .save = save_layers,
          .parts = filenames,
          .pieces = make_layer_pieces};
}

Format make_textures_format() {
  return {.name = "textures",
          .help = "Colour, normal and material-weight maps for 3-D tools",
          .get_filename = always("textures"),
          .save = save_textures,
          .parts = {"colour.png", "normal.png", "weight-+([a-z]).png"},
          .pieces = make_texture_pieces};
}

}  // namespace worldfarm::formats
