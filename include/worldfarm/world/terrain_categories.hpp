// Predicates and groupings over terrain types.
#pragma once

#include "worldfarm/world/terrain.hpp"

namespace worldfarm {

/// Maps an extended terrain type to its equivalent in the basic set.
constexpr Terrain get_base_terrain(Terrain terrain) {
  switch (terrain) {
    case Terrain::glacier_hills:
    case Terrain::tundra_hills:
    case Terrain::desert_hills:
    case Terrain::forest_hills:
    case Terrain::jungle_hills:
      return Terrain::hills;
    case Terrain::savanna:
      return Terrain::plains;
    case Terrain::volcano:
      return Terrain::mountains;
    case Terrain::icy_deep_ocean:
      return Terrain::deep_ocean;
    case Terrain::icy_ocean:
      return Terrain::ocean;
    case Terrain::icy_lake:
      return Terrain::lake;
    default:
      return terrain;
  }
}

constexpr bool is_sea(Terrain terrain) { return get_base_terrain(terrain) <= Terrain::ocean; }
constexpr bool is_water(Terrain terrain) { return get_base_terrain(terrain) <= Terrain::lake; }

}  // namespace worldfarm
