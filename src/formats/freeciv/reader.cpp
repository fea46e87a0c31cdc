// Reads the grid, terrain and rivers of a scenario or saved game.
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scenario.hpp"
#include "section_file.hpp"

namespace worldfarm::formats::freeciv {
namespace {

using Value = SectionFile::Value;

constexpr std::array<std::string_view, 4> scenario_sections{"scenario", "savefile", "settings",
                                                            "map"};
constexpr int separate_wrap_version = 60;  // Freeciv 3.2

/// Truncates `raw` and replaces its unprintable bytes, for use in an error message.
std::string sanitize_for_message(std::string_view raw) {
  std::string text(raw.substr(0, 50));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

/// The index of `name` in the `list` of any built-in ruleset. Freeciv names are case-insensitive.
template <class List>
std::optional<std::size_t> find_builtin_rule(std::string_view name, List Ruleset::* list) {
  for (const Ruleset& ruleset : get_builtin_rulesets()) {
    for (std::size_t i = 0; i < (ruleset.*list).size() && !name.empty(); ++i) {
      if (boost::iequals((ruleset.*list)[i].name, name)) return i;
    }
  }
  return std::nullopt;
}

class ScenarioReader {
 public:
  ScenarioReader(std::string_view text, const std::string& source_name)
      : file_(text, source_name, scenario_sections) {}

  Scenario read_scenario() const {
    GameMap map(read_grid());
    read_terrain(map);
    read_rivers(map);
    return {find_value("scenario", "name").value_or(Value{}).unescape(), find_closest_ruleset(),
            std::move(map)};
  }

 private:
  std::optional<Value> find_value(std::string_view section, std::string_view key) const {
    const SectionFile::Entry* entry = file_.find(section, key);
    return entry != nullptr ? std::optional(entry->front().front()) : std::nullopt;
  }

  /// The `name` column and `value_column` of a table, row by row.
  std::vector<std::pair<Value, Value>> read_name_value_pairs(std::string_view section,
                                                             std::string_view key,
                                                             std::string_view value_column) const {
    const SectionFile::Entry* table = file_.find(section, key);
    if (table == nullptr) return {};
    const SectionFile::Row& header = table->front();
    const auto find_column = [&](std::string_view name) {
      return std::size_t(std::ranges::find(header, name, &Value::raw) - header.begin());
    };
    const std::size_t name_index = find_column("name"), value_index = find_column(value_column);
    std::vector<std::pair<Value, Value>> pairs;
    for (const SectionFile::Row& row : *table) {
      if (std::max(name_index, value_index) >= row.size()) {
        file_.throw_error(
            row.front().line,
            std::format("this row of {} has no name column or no {} column", key, value_column));
      }
      if (&row != &header) pairs.emplace_back(row[name_index], row[value_index]);
    }
    return pairs;
  }

  std::optional<Value> find_setting(std::string_view name) const {
    for (const auto& [key, value] : read_name_value_pairs("settings", "set", "value")) {
      if (key.raw == name) return value;
    }
    return std::nullopt;
  }

  /// The built-in ruleset with the file's `rulesetdir`, or else with most of its terrain names.
  std::string find_closest_ruleset() const {
    const std::string_view directory = find_value("savefile", "rulesetdir").value_or(Value{}).raw;
    const auto terrains = read_name_value_pairs("savefile", "terrident", "identifier");
    const auto score_match = [&](const Ruleset& ruleset) {
      const auto has_terrain = [&](const auto& entry) {
        return std::ranges::count(ruleset.terrains, entry.first.raw, &TerrainRule::name) > 0;
      };
      return std::pair(ruleset.directory == directory,
                       std::ranges::count_if(terrains, has_terrain));
    };
    return std::ranges::max_element(get_builtin_rulesets(), {}, score_match)->name;
  }

  int parse_int(const Value& digits) const {
    int result = 0;
    const auto [parsed_end, error] =
        std::from_chars(digits.raw.data(), digits.raw.data() + digits.raw.size(), result);
    if (error != std::errc() || parsed_end != digits.raw.data() + digits.raw.size()) {
      file_.throw_error(digits.line,
                        std::format("\"{}\" is not an integer", sanitize_for_message(digits.raw)));
    }
    return result;
  }

  /// An absent setting has the server's default value.
  void read_topology(Grid& grid) const {
    const std::optional<Value> version = find_value("savefile", "version");
    const bool has_wrap_setting = version && parse_int(*version) >= separate_wrap_version;
    std::vector<Value> lists{
        find_setting("topology").value_or(Value{has_wrap_setting ? "ISO|HEX" : "WRAPX|ISO|HEX"})};
    if (has_wrap_setting) lists.push_back(find_setting("wrap").value_or(Value{"WRAPX"}));
    constexpr std::array<std::string_view, 4> names{"ISO", "HEX", "WRAPX", "WRAPY"};
    std::array<bool, names.size()> is_set{};
    for (const Value& list : lists) {
      for (std::string_view remaining = list.raw; !remaining.empty();) {
        const std::string_view flag = remaining.substr(0, remaining.find('|'));
        remaining.remove_prefix(std::min(flag.size() + 1, remaining.size()));
        const auto match =
            std::ranges::find_if(names, [&](auto name) { return boost::iequals(name, flag); });
        if (match == names.end()) {
          file_.throw_error(list.line, std::format("\"{}\" is not ISO, HEX, WRAPX or WRAPY",
                                                   sanitize_for_message(flag)));
        }
        is_set[match - names.begin()] = true;
      }
    }
    const auto [iso, hex, wrap_x, wrap_y] = is_set;
    grid.topology =
        hex ? (iso ? Topology::iso_hex : Topology::hex) : (iso ? Topology::iso : Topology::square);
    grid.wrap = !wrap_x ? Wrap::none : wrap_y ? Wrap::xy : Wrap::x;
  }

  Grid read_grid() const {
    const std::optional<Value> first_row = find_value("map", "t0000");
    if (!first_row) {
      file_.throw_error(
          file_.get_last_line("map"),
          "there is no map (no row t0000); if the server generates this scenario's map, "
          "start the game, save it and load that");
    }
    Grid grid{int(first_row->raw.size()), 1};
    while (find_value("map", std::format("t{:04}", grid.height))) ++grid.height;
    const int row_count = grid.height;
    const std::optional<Value> width = find_setting("xsize"), height = find_setting("ysize");
    if (width) grid.width = parse_int(*width);
    if (height) grid.height = parse_int(*height);
    read_topology(grid);
    const int line = height.value_or(*first_row).line;
    if (std::min(grid.width, grid.height) < min_map_side ||
        std::max(grid.width, grid.height) > max_map_side || grid.cell_count() > max_tile_count) {
      file_.throw_error(
          line,
          std::format("a map of {}x{} is outside Freeciv's limits: sides of {} to {}, and {} tiles",
                      grid.width, grid.height, min_map_side, max_map_side, max_tile_count));
    }
    if (row_count > grid.height) {
      file_.throw_error(
          line, std::format("ysize is {}, but the map has {} rows", grid.height, row_count));
    }
    if (grid.is_staggered() && grid.height % 2 != 0) {
      file_.throw_error(line, "an iso or hex map needs an even number of rows");
    }
    return grid;
  }

  /// Calls `visit(tile, symbol, line)` for each tile of the layer whose row keys start with
  /// `prefix`.
  template <class Visitor>
  void read_layer(GameMap& map, const std::string& prefix, const Visitor& visit) const {
    int line = file_.get_last_line("map");
    for (int y = 0; y < map.grid.height; ++y) {
      const std::string key = std::format("{}{:04}", prefix, y);
      const std::optional<Value> row = find_value("map", key);
      if (!row) {
        file_.throw_error(line + 1,
                          std::format("row {} is missing; the file is corrupt here", key));
      }
      line = row->line;
      if (std::ssize(row->raw) != map.grid.width) {
        file_.throw_error(line, std::format("row {} has {} characters, but the map is {} wide", key,
                                            row->raw.size(), map.grid.width));
      }
      for (int x = 0; x < map.grid.width; ++x) visit(map[{x, y}], row->raw[x], line);
    }
  }

  void read_terrain(GameMap& map) const {
    struct SymbolEntry {
      std::optional<std::size_t> terrain;
      std::optional<Value> name;
    };
    std::map<char, Value> names;
    for (const auto& [name, symbol] :
         read_name_value_pairs("savefile", "terrident", "identifier")) {
      if (symbol.raw.size() != 1) {
        file_.throw_error(symbol.line, "a terrain identifier must be one character");
      }
      names[symbol.raw.front()] = name;
    }
    std::array<SymbolEntry, 256> symbol_table{};
    const auto get_entry = [&](char symbol) -> SymbolEntry& {
      return symbol_table[static_cast<unsigned char>(symbol)];
    };
    for (const auto& [symbol, name] : names) {
      get_entry(symbol) = {find_builtin_rule(name.raw, &Ruleset::terrains), name};
    }
    for (std::size_t i = 0; i < terrain_symbols.size() && names.empty(); ++i) {
      get_entry(terrain_symbols[i]).terrain = i;  // the symbols are fixed before Freeciv 3.0
    }
    read_layer(map, "t", [&](Tile& tile, char symbol, int line) {
      const auto& [terrain, name] = get_entry(symbol);
      if (!terrain && name) {
        file_.throw_error(
            name->line,
            std::format("no built-in ruleset has the terrain \"{}\"; replace it with the most "
                        "similar one, such as \"Plains\"",
                        sanitize_for_message(name->raw)));
      }
      if (!terrain) {
        file_.throw_error(line, std::format("'{}' is not a terrain identifier",
                                            sanitize_for_message({&symbol, 1})));
      }
      tile.terrain = Terrain(*terrain);
    });
  }

  void read_rivers(GameMap& map) const {
    const SectionFile::Entry* extras = file_.find("savefile", "extras_vector");
    if (extras == nullptr) {
      if (file_.find("savefile", "specials_vector") == nullptr && !find_value("map", "e00_0000") &&
          !find_value("map", "n0000")) {
        return;
      }
      file_.throw_error(
          file_.get_last_line("savefile"),
          "extras_vector is missing; if the file is older than Freeciv 2.6, load it in "
          "the game and save it again");
    }
    const SectionFile::Row& names = extras->front();
    for (std::size_t first_extra = 0; first_extra < names.size(); first_extra += 4) {
      std::array<River, 16> digit_to_river{};
      for (std::size_t i = first_extra; i < std::min(first_extra + 4, names.size()); ++i) {
        const auto river = River(find_builtin_rule(names[i].raw, &Ruleset::rivers).value_or(0));
        for (std::size_t digit = 0; digit < digit_to_river.size(); ++digit) {
          if ((digit >> (i - first_extra) & 1) != 0) {
            digit_to_river[digit] = std::max(digit_to_river[digit], river);
          }
        }
      }
      // tergen omits the last layer, which contains only resources.
      const std::string prefix = std::format("e{:02}_", first_extra / 4);
      if (digit_to_river.back() == River::none && !find_value("map", prefix + "0000")) continue;
      read_layer(map, prefix, [&](Tile& tile, char symbol, int line) {
        unsigned digit = 0;
        if (std::from_chars(&symbol, &symbol + 1, digit, 16).ec != std::errc()) {
          file_.throw_error(
              line, std::format("'{}' is not a hex digit", sanitize_for_message({&symbol, 1})));
        }
        tile.river = std::max(tile.river, digit_to_river[digit]);
      });
    }
  }

  SectionFile file_;
};

}  // namespace

Scenario parse_scenario(std::string_view text, const std::string& source_name) {
  return ScenarioReader(text, source_name).read_scenario();
}

}  // namespace worldfarm::formats::freeciv
