// Serializes a game map as a scenario.
#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "scenario.hpp"

namespace worldfarm::formats::freeciv {
namespace {

// Freeciv truncates longer strings.
constexpr std::size_t max_scenario_name_bytes = 255, max_description_bytes = 3900;

/// Quotes and truncates a Freeciv string. It cannot contain a backslash, so U+2216 replaces that.
std::string quote_string(std::string_view text, std::size_t max_bytes = max_scenario_name_bytes) {
  std::string sanitized;
  for (const char character : text) {
    const bool is_control = static_cast<unsigned char>(character) < ' ' && character != '\n';
    sanitized += character == '\\' ? "\u2216" : std::string(1, is_control ? ' ' : character);
  }
  if (sanitized.size() > max_bytes) {
    while ((sanitized[max_bytes] & 0xc0) == 0x80) --max_bytes;  // keep UTF-8 sequences intact
    sanitized.resize(max_bytes);
  }
  std::string quoted = "\"";
  for (const char character : sanitized) {
    quoted += character == '\n' ? "\\n" : character == '"' ? "\\\"" : std::string(1, character);
  }
  return quoted + '"';
}

std::string format_description(const Ruleset& ruleset, const FreecivOptions& options) {
  const std::string requirements =
      ruleset.requirements.empty() ? "" : std::format("\n\nIt needs {}.", ruleset.requirements);
  if (options.source) {
    return std::format("The map of {}, with resources and start positions by worldfarm.{}",
                       *options.source, requirements);
  }
  std::string command = options.command_line;
  // Use the shell's form of an escaped single quote that contains no backslash.
  constexpr std::string_view escaped = R"('\'')";
  for (auto offset = command.find(escaped); offset != std::string::npos;
       offset = command.find(escaped, offset)) {
    command.replace(offset, escaped.size(), R"('"'"')");
  }
  return std::format(
      "A world of plates, weather and rivers, made by worldfarm {}.{}\n\n"
      "To make it again:\n{}",
      options.program_version, requirements, command);
}

std::string format_manifest_comments(const ExportOptions& options) {
  std::string comments;
  std::istringstream manifest(options.freeciv.source ? "" : options.manifest);
  for (std::string line; std::getline(manifest, line);) {
    if (!line.empty()) comments += std::format("{}{}\n", manifest_line_prefix, line);
  }
  return comments;
}

std::string format_topology_flags(const Grid& grid) {
  const bool is_iso = grid.topology == Topology::iso || grid.topology == Topology::iso_hex;
  const bool is_hex = grid.topology == Topology::hex || grid.topology == Topology::iso_hex;
  const std::string flags =
      std::format("{}{}{}{}", grid.wraps_x() ? "|WRAPX" : "", grid.wraps_y() ? "|WRAPY" : "",
                  is_iso ? "|ISO" : "", is_hex ? "|HEX" : "");
  return flags.empty() ? flags : flags.substr(1);
}

/// The scenario's table of extras (rivers, hut, resources). Each layer of the map encodes four
/// extras as one hex digit per tile.
class ExtraTable {
 public:
  explicit ExtraTable(const Ruleset& ruleset) : resource_indices_(Tile::no_resource + 1, no_extra) {
    for (std::size_t i = 0; i < river_indices_.size(); ++i) {
      river_indices_[i] = intern_name(ruleset.rivers[i].name);
    }
    hut_index_ = intern_name(ruleset.hut_name);
    for (const TerrainRule& terrain : ruleset.terrains) {
      for (const std::uint8_t i : terrain.resources) {
        resource_indices_[i] = intern_name(ruleset.resources[i].name);
      }
    }
  }

  std::string format_entries() const {
    std::string text = std::format("extras_size={}\n", names_.size());
    for (std::size_t i = 0; i < names_.size(); ++i) {
      text += (i == 0 ? "extras_vector=" : ",") + quote_string(names_[i]);
    }
    return text;
  }

  int layer_count() const { return int(names_.size() + 3) / 4; }

  char encode_hex_digit(const Tile& tile, int layer) const {
    const auto get_bit = [=](int extra) { return int(extra >> 2 == layer) << (extra & 3); };
    return "0123456789abcdef"[get_bit(river_indices_[std::size_t(tile.river)]) |
                              get_bit(resource_indices_[tile.resource]) |
                              get_bit(tile.has_hut ? hut_index_ : no_extra)];
  }

 private:
  static constexpr int no_extra = -1;

  /// The index of `name`, which is appended if it is new.
  int intern_name(const std::string& name) {
    if (name.empty()) return no_extra;
    const auto index = int(std::ranges::find(names_, name) - names_.begin());
    if (index == std::ssize(names_)) names_.push_back(name);
    return index;
  }

  std::vector<std::string> names_;
  std::array<int, river_names.size()> river_indices_{};
  std::vector<int> resource_indices_;
  int hut_index_ = no_extra;
};

template <class Encoder>
void append_rows(std::string& text, const std::string& prefix, const GameMap& map,
                 const Encoder& encode_tile) {
  for (int y = 0; y < map.grid.height; ++y) {
    text += std::format("{}{:04}=\"", prefix, y);
    const std::size_t start = text.size();
    text.resize(start + map.grid.width);
    std::transform(&map[{0, y}], &map[{0, y}] + map.grid.width, &text[start], encode_tile);
    text += "\"\n";
  }
}

std::string format_scenario_section(const Ruleset& ruleset, const ExportOptions& options) {
  return std::format(
      R"([scenario]
game_version=3000000
is_scenario=TRUE
name={}
description={}
players=FALSE

)",
      quote_string(options.name),
      quote_string(format_description(ruleset, options.freeciv), max_description_bytes));
}

std::string format_savefile_section(const Ruleset& ruleset, const ExtraTable& extras) {
  std::string terrain_rows;
  for (const auto& [rule, symbol] : std::views::zip(ruleset.terrains, terrain_symbols)) {
    if (!rule.name.empty()) {
      terrain_rows += std::format("{},\"{}\"\n", quote_string(rule.name), symbol);
    }
  }
  return std::format(R"([savefile]
options=" +version3"
version=40
rulesetdir={}
{}
city_options_size=3
city_options_vector="Disband","Sci_Specialists","Tax_Specialists"
action_size=1
action_vector="Found City"
action_decision_size=3
action_decision_vector="nothing","passive","active"
terrident={{"name","identifier"
{}}}

)",
                     quote_string(ruleset.directory), extras.format_entries(), terrain_rows);
}

constexpr std::string_view game_section = R"([game]
level="Easy"
phase_mode="Concurrent"
phase_mode_stored="Concurrent"
year=-4000
save_players=FALSE

)";

std::string format_settings_section(const Grid& grid) {
  return std::format(R"([settings]
set={{"name","value"
"generator","SCENARIO"
"topology","{}"
"mapsize","XYSIZE"
"xsize",{}
"ysize",{}
}}
set_count=5

)",
                     format_topology_flags(grid), grid.width, grid.height);
}

void append_map_section(std::string& text, const GameMap& map, const ExtraTable& extras,
                        const std::vector<Cell>& starts) {
  text += "[map]\nhave_huts=TRUE\nhave_resources=TRUE\n";
  constexpr std::size_t line_bytes = 20;  // a row's key and quotes, or a start position
  text.reserve(text.size() + line_bytes * (starts.size() + 4) +
               (map.grid.width + line_bytes) * map.grid.height * (1 + extras.layer_count()));
  append_rows(text, "t", map,
              [](const Tile& tile) { return terrain_symbols[std::size_t(tile.terrain)]; });
  text += std::format("startpos_count={}\n", starts.size());
  if (!starts.empty()) {
    text += "startpos={\"x\",\"y\",\"exclude\",\"nations\"\n";
    for (const Cell start : starts) text += std::format("{},{},FALSE,\"\"\n", start.x, start.y);
    text += "}\n";
  }
  for (int layer = 0; layer < extras.layer_count(); ++layer) {
    append_rows(text, std::format("e{:02}_", layer), map,
                [&](const Tile& tile) { return extras.encode_hex_digit(tile, layer); });
  }
}

}  // namespace

std::string format_scenario(const GameMap& map, const Ruleset& ruleset,
                            const std::vector<Cell>& starts, const ExportOptions& options) {
  const ExtraTable extras(ruleset);
  std::string text = format_manifest_comments(options);
  text += format_scenario_section(ruleset, options);
  text += format_savefile_section(ruleset, extras);
  text += game_section;
  text += format_settings_section(map.grid);
  append_map_section(text, map, extras, starts);
  return text;
}

}  // namespace worldfarm::formats::freeciv
