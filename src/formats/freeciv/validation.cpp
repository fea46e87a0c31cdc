// Checks of the Freeciv options against the world, made before a run starts.
#include <algorithm>
#include <format>
#include <string>

#include "game_map.hpp"
#include "ruleset.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::formats {

void check_freeciv_ruleset(const FreecivOptions& options, bool is_extended) {
  const freeciv::Ruleset ruleset = freeciv::load_ruleset(options);
  if (is_extended && !ruleset.has_extended_terrain()) {
    throw UsageError(std::format(
        "extended = true generates terrains that the ruleset {} lacks; use freeciv.ruleset = hh, "
        "or extended = false",
        ruleset.directory));
  }
}

void check_freeciv_size(Size size, Size world_size, Topology topology) {
  using freeciv::max_map_side, freeciv::max_map_width, freeciv::max_tile_count,
      freeciv::min_map_side;
  const auto throw_error = [&](const std::string& cause) {
    throw UsageError(std::format("freeciv.size = {}x{} {}", size.width, size.height, cause));
  };
  if (std::min(size.width, size.height) < min_map_side || size.width > max_map_width ||
      size.height > max_map_side || size.cell_count() > max_tile_count) {
    throw_error(
        std::format("is outside Freeciv's limits; use {0} to {1} columns, {0} to {2} rows and "
                    "at most {3} tiles",
                    min_map_side, max_map_width, max_map_side, max_tile_count));
  }
  if (size.width > world_size.width || size.height > world_size.height) {
    throw_error(
        std::format("is larger than the {}x{} world; use a smaller size, or refine the world",
                    world_size.width, world_size.height));
  }
  if (topology != Topology::square && size.height % 2 != 0) {
    throw_error(std::format(
        "has an odd height, which Freeciv allows only on the square topology; use {}x{}",
        size.width, size.height - 1));
  }
}

}  // namespace worldfarm::formats
