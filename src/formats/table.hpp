// The factory function of each format. table.cpp registers them.
#pragma once

#include <string>

#include "worldfarm/formats/formats.hpp"

namespace worldfarm::formats {

Format make_map_format();
Format make_layers_format();
Format make_textures_format();
Format make_png16_format();
Format make_png8_format();
Format make_raw_format();
Format make_geotiff_format();
Format make_ascii_grid_format();
Format make_world_file_format();
Format make_height_tiles_format();
Format make_map_tiles_format();
Format make_geojson_format();
Format make_gltf_format();

/// Returns a `Format::get_filename` that yields `filename` for all options.
inline auto always(const char* filename) {
  return [filename](const ExportOptions&) { return std::string(filename); };
}

}  // namespace worldfarm::formats
