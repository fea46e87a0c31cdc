// The keys that control rendered images.
#include <vector>

#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/settings/keys.hpp"

namespace worldfarm {

std::vector<Key> get_map_keys() {
  return {
      {.name = "map.style",
       .scope = Scope::output,
       .type = ValueType::choice,
       .default_value = "atlas",
       .help = "The style of map.png",
       .choices = {formats::map_style_names.begin(), formats::map_style_names.end()}},
      {.name = "map.pixels",
       .scope = Scope::output,
       .type = ValueType::integer,
       .help = "Pixels on the longer side of map.png, the layers and the textures; unset, chosen "
               "from the world's size, at most 4096",
       .min = 64,
       .max = 32000},
      {.name = "map.labels",
       .scope = Scope::output,
       .type = ValueType::choice,
       .default_value = "auto",
       .help = "Whether map.png shows towns and names; with auto, only the fantasy style does",
       .choices = {formats::map_label_names.begin(), formats::map_label_names.end()}},
      {.name = "map.starts",
       .scope = Scope::output,
       .type = ValueType::flag,
       .default_value = "false",
       .help = "Mark the scenario's start positions on map.png"},
  };
}

}  // namespace worldfarm
