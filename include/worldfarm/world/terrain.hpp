// The values of the terrain and river layers.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace worldfarm {

/// The values from `glacier_hills` on occur only with the `extended` setting.
// clang-format off
enum class Terrain : std::uint8_t {
  deep_ocean, ocean, lake, glacier, tundra, desert, plains, grassland, forest, jungle, swamp,
  hills, mountains, inaccessible, glacier_hills, tundra_hills, desert_hills, forest_hills,
  jungle_hills, savanna, volcano, icy_deep_ocean, icy_ocean, icy_lake };
inline constexpr std::array<std::string_view, 24> terrain_names{
  "deep_ocean", "ocean", "lake", "glacier", "tundra", "desert", "plains", "grassland", "forest",
  "jungle", "swamp", "hills", "mountains", "inaccessible", "glacier_hills", "tundra_hills",
  "desert_hills", "forest_hills", "jungle_hills", "savanna", "volcano", "icy_deep_ocean",
  "icy_ocean", "icy_lake"};
// clang-format on

enum class River : std::uint8_t { none, river, big_river };
inline constexpr std::array<std::string_view, 3> river_names{"none", "river", "big_river"};

}  // namespace worldfarm
