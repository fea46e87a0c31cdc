// Serialization, parsing and compression of a scenario's text.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "game_map.hpp"
#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/world/world.hpp"

namespace worldfarm::formats::freeciv {

/// Starts each comment line of the embedded manifest. The manifest cannot be a Freeciv string,
/// because those cannot contain a backslash.
inline constexpr std::string_view manifest_line_prefix = ";worldfarm ";

/// Serializes a map in the format of Freeciv 3.0, which every later version reads.
std::string format_scenario(const GameMap& map, const Ruleset& ruleset,
                            const std::vector<Cell>& starts, const ExportOptions& options);

struct Scenario {
  std::string name;
  std::string ruleset;  ///< the built-in ruleset that it names, or else the first with its terrains
  GameMap map;
};
/// Parses the terrain and rivers of a scenario or saved game. Errors cite `source_name`.
Scenario parse_scenario(std::string_view text, const std::string& source_name);

/// A world with the map's terrain and rivers, and elevations and a climate typical of them.
World synthesize_world(const GameMap& map);

std::string compress_text(std::string text, FreecivCompression compression);
/// Reads up to `max_bytes` of text from a plain, gzip, xz, bzip2 or zstd file.
std::string read_decompressed(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace worldfarm::formats::freeciv
