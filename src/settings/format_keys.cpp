// The keys that select and configure the output formats, and those that control height import.
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/formats/formats.hpp"
#include "worldfarm/settings/keys.hpp"
#include "worldfarm/settings/relief_import.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

std::string normalize_height_range(std::string_view input) {
  const auto [black_m, white_m] = parse_height_range(input);
  return text::format_number(black_m) + "," + text::format_number(white_m);
}

}  // namespace

std::vector<Key> get_format_keys() {
  std::vector<std::string> format_names;
  for (const formats::Format& format : formats::get_writable_formats()) {
    format_names.push_back(format.name);
  }
  constexpr double float_bound = 1e39;  // greater than any 32-bit float
  return {
      {.name = "formats",
       .scope = Scope::output,
       .type = ValueType::list,
       .default_value = "freeciv,map,elevation",
       .help = "The outputs to write, besides world.h5 and manifest.toml",
       .choices = format_names},
      {.name = "tiles.magnify",
       .scope = Scope::output,
       .type = ValueType::integer,
       .default_value = "1",
       .help = "The minimum pixels per cell at the highest zoom level of the map tiles",
       .min = 1,
       .max = 32},
      {.name = "height-tiles.side",
       .scope = Scope::output,
       .type = ValueType::integer,
       .help = "Samples per side of a height tile; unset, the largest of 17, 33 ... 1025 that fits "
               "the map",
       .min = 17,
       .max = 8193},
      {.name = "height-tiles.type",
       .scope = Scope::output,
       .type = ValueType::choice,
       .default_value = "png",
       .help = "The file type of the height tiles",
       .choices = {formats::height_tile_type_names.begin(), formats::height_tile_type_names.end()}},
      {.name = "mesh.side",
       .scope = Scope::output,
       .type = ValueType::integer,
       .default_value = "512",
       .help = "The maximum number of quads along the longer side of the glTF mesh",
       .min = 8,
       .max = 2048},
      {.name = "mesh.shape",
       .scope = Scope::output,
       .type = ValueType::choice,
       .default_value = "flat",
       .help = "The shape of the glTF mesh",
       .choices = {formats::mesh_shape_names.begin(), formats::mesh_shape_names.end()}},
      {.name = "mesh.exaggeration",
       .scope = Scope::output,
       .type = ValueType::real,
       .help = "The vertical exaggeration of the mesh; unset, 8 km is scaled to 1% of its length",
       .min = 0,
       .max = 300},
      {.name = "relief.file",
       .type = ValueType::path,
       .help = "The height file to import: PNG, RAW, GeoTIFF, ESRI ASCII grid or world.h5"},
      {.name = "relief.range",
       .help = "The metres at black and at white in the imported file, such as -8000,8000",
       .normalize = normalize_height_range},
      {.name = "relief.scale",
       .type = ValueType::real,
       .help = "Metres per unit in the imported file: 0.3048 for feet",
       .min = -1e5,
       .max = 1e5},
      {.name = "relief.sea-level",
       .type = ValueType::real,
       .help = "The sea level in the imported file, in metres; unset, 0",
       .min = -1e6,
       .max = 1e6},
      {.name = "relief.no-data",
       .type = ValueType::real,
       .help = "The value that marks missing data in the imported file, if the file declares none",
       .min = -float_bound,
       .max = float_bound},
      {.name = "relief.fill",
       .type = ValueType::real,
       .help = "The height, in metres, of cells without data in the imported file; unset, they are "
               "an error",
       .min = -16000,
       .max = 16000},
      {.name = "relief.colours",
       .type = ValueType::choice,
       .help = "How an imported PNG encodes heights; unset, as grey levels",
       .choices = {formats::png_encoding_names.begin(), formats::png_encoding_names.end()}},
      {.name = "relief.raw-type",
       .type = ValueType::choice,
       .help = "The sample type of an imported RAW file; unset, inferred from its extension",
       .choices = {formats::raw_sample_type_names.begin(), formats::raw_sample_type_names.end()}},
      {.name = "relief.size",
       .type = ValueType::size,
       .help = "The size of the imported file in cells. Only a RAW file may require it"},
      {.name = "relief.topology",
       .type = ValueType::choice,
       .help = "The topology of the imported file; unset, square unless the file embeds a manifest",
       .choices = {topology_names.begin(), topology_names.end()}},
      {.name = "relief.checksum",
       .help = "Recorded on import, to detect a changed file; `new` accepts a change"},
  };
}

}  // namespace worldfarm
