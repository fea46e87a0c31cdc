// The settings that a Freeciv scenario depends on, parsed into typed values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "worldfarm/grid/box.hpp"

namespace worldfarm::formats {

/// Which landmasses receive start positions. With `server`, the scenario has none.
enum class FreecivStartPolicy : std::uint8_t {
  anywhere,
  one_continent,
  continent_each,
  new_world,
  server
};
inline constexpr std::array<std::string_view, 5> freeciv_start_policy_names{
    "anywhere", "one-continent", "continent-each", "new-world", "server"};

enum class FreecivCompression : std::uint8_t { none, gz, xz };
inline constexpr std::array<std::string_view, 3> freeciv_compression_names{"none", "gz", "xz"};

struct FreecivOptions {
  std::string ruleset = "civ2civ3";   ///< the name of a built-in ruleset
  std::string mapping_file{};         ///< TOML that overrides `ruleset`; empty for none
  std::optional<int> player_count{};  ///< if unset, derived from the land area
  FreecivStartPolicy start_policy = FreecivStartPolicy::anywhere;
  double resource_fraction = 0;  ///< of the tiles whose terrain allows a resource
  double hut_fraction = 0;       ///< of the land tiles
  std::optional<Size> size{};    ///< if unset, the world's size, reduced to Freeciv's limits
  double wetness = 0;            ///< 0 to 1; sets the river density of a downsampled map
  FreecivCompression compression = FreecivCompression::none;
  /// The scenario file that the world was loaded from. No manifest reproduces such a world.
  std::optional<std::string> source{};
  std::string command_line{};     ///< reproduces the world; shown in the scenario's description
  std::string program_version{};  ///< also shown in the description
};

}  // namespace worldfarm::formats
