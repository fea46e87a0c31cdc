// Parses the output keys. This reads no file and accepts unresolved settings, because callers also
// convert settings only to obtain a filename.
#include "worldfarm/formats/export_options.hpp"

#include <cstdint>

#include "worldfarm/settings/freeciv_options.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm {
namespace {

formats::ExportRegion parse_export_region(const Settings& settings) {
  formats::ExportRegion region;
  if (settings.has_value("size")) region.world_size = settings.get_size("size");
  if (settings.has_value("refine-window")) region.refine_window = settings.get_box("refine-window");
  if (settings.has_value("window")) region.window = settings.get_box("window");
  return region;
}

formats::MapOptions parse_map_options(const Settings& settings) {
  formats::MapOptions options{.style = settings.get_enum<formats::MapStyle>("map.style"),
                              .labels = settings.get_enum<formats::MapLabels>("map.labels"),
                              .show_start_positions = settings.get_bool("map.starts")};
  if (settings.has_value("map.pixels")) {
    options.long_side_pixels = int(settings.get_integer("map.pixels"));
  }
  return options;
}

formats::HeightTileOptions parse_height_tile_options(const Settings& settings) {
  formats::HeightTileOptions options{
      .type = settings.get_enum<formats::HeightTileType>("height-tiles.type")};
  if (settings.has_value("height-tiles.side")) {
    options.samples_per_side = int(settings.get_integer("height-tiles.side"));
  }
  return options;
}

formats::MeshOptions parse_mesh_options(const Settings& settings) {
  formats::MeshOptions options{.max_quads_per_side = int(settings.get_integer("mesh.side")),
                               .shape = settings.get_enum<formats::MeshShape>("mesh.shape")};
  if (settings.has_value("mesh.exaggeration")) {
    options.vertical_exaggeration = settings.get_real("mesh.exaggeration");
  }
  return options;
}

}  // namespace

Settings::operator formats::ExportOptions() const {
  return {.name = get_string("name"),
          .seed = has_value("seed") ? std::uint64_t(get_integer("seed")) : 0,
          .manifest = to_manifest(),
          .region = parse_export_region(*this),
          .map = parse_map_options(*this),
          .map_tiles = {.min_pixels_per_cell = int(get_integer("tiles.magnify"))},
          .height_tiles = parse_height_tile_options(*this),
          .mesh = parse_mesh_options(*this),
          .freeciv = parse_freeciv_options(*this)};
}

}  // namespace worldfarm
