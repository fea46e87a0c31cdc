#include "table.hpp"

#include <format>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/formats/formats.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::formats {

const std::vector<Format>& get_format_table() {
  static const std::vector<Format> table = [] {
    std::vector<Format> formats;
    formats.push_back(make_freeciv_format());
    formats.push_back(make_map_format());
    formats.push_back(make_layers_format());
    formats.push_back(make_textures_format());
    formats.push_back(make_png16_format());
    formats.push_back(make_png8_format());
    formats.push_back(make_raw_format());
    formats.push_back(make_geotiff_format());
    formats.push_back(make_ascii_grid_format());
    formats.push_back(make_world_file_format());
    formats.push_back(make_height_tiles_format());
    formats.push_back(make_map_tiles_format());
    formats.push_back(make_geojson_format());
    formats.push_back(make_gltf_format());
    return formats;
  }();
  return table;
}

const std::vector<Format>& get_writable_formats() {
  static const std::vector<Format> writable = [] {
    std::vector<Format> formats = get_format_table();
    std::erase_if(formats, [](const Format& format) { return !format.save; });
    return formats;
  }();
  return writable;
}

const Format& format_named(std::string_view name) {
  std::string names;
  for (const Format& format : get_writable_formats()) {
    if (format.name == name) return format;
    names += (names.empty() ? "" : ", ") + format.name;
  }
  throw UsageError(std::format("unknown format '{}'; use one of {}", name, names));
}

}  // namespace worldfarm::formats
