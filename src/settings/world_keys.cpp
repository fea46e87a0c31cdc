// The keys that define the planet and its grid.
#include <vector>

#include "worldfarm/grid/grid.hpp"
#include "worldfarm/settings/keys.hpp"

namespace worldfarm {

std::vector<Key> get_world_keys() {
  constexpr double max_seed = 9007199254740991;  // 2^53 - 1: JSON parsers store integers as doubles
  constexpr double min_side_cells = 16, max_side_cells = 1 << 20;
  return {
      {.name = "name",
       .scope = Scope::output,
       .default_value = "World",
       .help = "The name shown in Freeciv and used for the output directory"},
      {.name = "seed",
       .type = ValueType::integer,
       .help = "The seed of all random numbers; if unset, one is generated and recorded",
       .max = max_seed},
      {.name = "size",
       .type = ValueType::size,
       .help = "Width and height in cells; by default 512x256, or the same cell count and aspect "
               "ratio on another topology",
       .min = min_side_cells,
       .max = max_side_cells},
      {.name = "topology",
       .type = ValueType::choice,
       .default_value = "square",
       .help = "The shape of the cells, as in Freeciv",
       .choices = {topology_names.begin(), topology_names.end()}},
      {.name = "wrap",
       .type = ValueType::choice,
       .default_value = "x",
       .help = "Which axes wrap around; xy has two circular poles",
       .choices = {wrap_names.begin(), wrap_names.end()}},
      {.name = "land",
       .type = ValueType::percent,
       .default_value = "33",
       .help = "The percentage of the map that is not sea",
       .max = 100},
      {.name = "hills",
       .type = ValueType::percent,
       .default_value = "30",
       .help = "The percentage of the land that is hills or mountains; a third of it is mountains",
       .max = 100},
      {.name = "warmth",
       .type = ValueType::percent,
       .default_value = "50",
       .help = "Lower gives more ice and tundra, higher more desert",
       .max = 100},
      {.name = "wetness",
       .type = ValueType::percent,
       .default_value = "50",
       .help = "Higher gives more forest, swamp and rivers, lower more desert",
       .max = 100},
      {.name = "islands",
       .type = ValueType::percent,
       .default_value = "50",
       .help = "The abundance of island arcs, hot-spot chains and small islands",
       .max = 100},
      {.name = "tilt",
       .type = ValueType::real,
       .default_value = "23.44",
       .help = "The axial tilt in degrees, which causes the seasons",
       .max = 90},
      {.name = "inland-seas",
       .type = ValueType::flag,
       .default_value = "false",
       .help = "Keep large seas that are not connected to the ocean, instead of converting them to "
               "lakes or land"},
      {.name = "centre",
       .type = ValueType::flag,
       .default_value = "true",
       .help = "Shift a wrapped map so that its edge crosses the least land"},
      {.name = "extended",
       .type = ValueType::flag,
       .default_value = "false",
       .help = "More terrain types; changes the default topology to iso-hex and the default "
               "ruleset to hh"},
      {.name = "rounds",
       .type = ValueType::integer,
       .help = "Rounds of tectonics, weather and erosion; by default the longer side of base",
       .max = 1e7},
      {.name = "base",
       .type = ValueType::size,
       .help = "Simulate the plates at this size, then refine to size; by default equal to size",
       .min = min_side_cells,
       .max = max_side_cells},
      {.name = "via",
       .type = ValueType::list,
       .help = "The intermediate sizes of the refinement; set by worldfarm refine"},
      {.name = "refine-window",
       .type = ValueType::box,
       .help = "Refine only this region of the last via size, or of base; set by worldfarm refine"},
  };
}

}  // namespace worldfarm
