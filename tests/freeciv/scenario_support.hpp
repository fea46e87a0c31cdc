// Helpers that export a scenario and parse its rows independently of the product's reader.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <format>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/freeciv/section_file.hpp"
#include "support/shell.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm::test {

using formats::freeciv::SectionFile;
using testing::AllOf, testing::HasSubstr, testing::Not;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only on allocation failure
inline const std::filesystem::path freeciv_data_directory = "/usr/share/games/freeciv";

struct ParsedScenario {
  /// Only the size of `grid` is read from the text.
  explicit ParsedScenario(const std::string& text, Topology topology = Topology::iso_hex,
                          Wrap wrap = Wrap::x) {
    const std::array<std::string_view, 2> sections{"savefile", "map"};
    const SectionFile file(text, "scenario", sections);
    const auto get_entry = [&](const char* section, const std::string& key) {
      const SectionFile::Entry* entry = file.find(section, key);
      return entry != nullptr ? *entry : SectionFile::Entry{};
    };
    std::map<char, std::string> names;
    for (const auto& row : get_entry("savefile", "terrident")) {
      if (row[1].raw.size() == 1) names[row[1].raw[0]] = row[0].raw;
    }
    grid = {0, 0, topology, wrap};
    const SectionFile::Row extra_names = get_entry("savefile", "extras_vector").at(0);
    for (; file.find("map", std::format("t{:04}", grid.height)) != nullptr; ++grid.height) {
      const std::string_view row = get_entry("map", std::format("t{:04}", grid.height))[0][0].raw;
      grid.width = int(row.size());
      for (const char symbol : row) terrain.push_back(names.at(symbol));
      extras.resize(terrain.size());
      for (std::size_t i = 0; i < extra_names.size(); ++i) {
        const auto digits =
            get_entry("map", std::format("e{:02}_{:04}", i / 4, grid.height)).at(0)[0].raw;
        for (int x = 0; x < grid.width; ++x) {
          const int digit = digits[x] <= '9' ? digits[x] - '0' : digits[x] - 'a' + 10;
          if ((digit >> i % 4 & 1) != 0) {
            extras[grid.index({x, grid.height})].emplace(extra_names[i].raw);
          }
        }
      }
    }
    for (const auto& row : get_entry("map", "startpos")) {
      if (row[0].raw != "x") {
        starts.push_back({std::stoi(row[0].unescape()), std::stoi(row[1].unescape())});
      }
    }
  }

  const std::string& get_terrain(Cell c) const { return terrain[grid.index(c)]; }
  bool has_extra(Cell c, const std::string& extra) const {
    return extras[grid.index(c)].contains(extra);
  }
  bool is_water(Cell c) const {
    return get_terrain(c).ends_with("cean") || get_terrain(c).ends_with("ake");
  }
  bool has_river(Cell c) const {
    return std::ranges::any_of(extras[grid.index(c)],
                               [](auto& name) { return name.ends_with("iver"); });
  }

  template <class Predicate>
  double count_tiles(const Predicate& predicate) const {
    double count = 0;
    for_cells_serial(grid.box(), [&](int x, int y) { count += predicate(Cell{x, y}) ? 1 : 0; });
    return count;
  }

  /// The indices of the tiles connected to `start_cell` through tiles that satisfy `predicate`, and
  /// of their border. Only the first `neighbor_count` neighbors connect.
  template <class Predicate>
  std::set<std::int64_t> flood_fill(Cell start_cell, int neighbor_count,
                                    const Predicate& predicate) const {
    std::set<std::int64_t> visited{grid.index(start_cell)};
    for (std::vector<Cell> stack{start_cell}; !stack.empty();) {
      const Cell c = stack.back();
      stack.pop_back();
      for (int k = 0; k < neighbor_count; ++k) {
        const auto neighbor = grid.find_neighbor(c, k);
        if (neighbor && visited.insert(grid.index(*neighbor)).second && predicate(*neighbor)) {
          stack.push_back(*neighbor);
        }
      }
    }
    return visited;
  }

  Grid grid;
  std::vector<std::string> terrain;
  std::vector<std::set<std::string>> extras;
  std::vector<Cell> starts;
};

inline Settings make_settings(const std::string& toml) {
  return Settings::from_manifest(toml, "test").resolved();
}

/// Returns the scenario's text, and appends the export's messages to `log`.
inline std::string export_scenario(const WorldView& world, const Settings& settings,
                                   std::string* log = nullptr) {
  const Sandbox sandbox;
  formats::make_freeciv_format().save(
      {world, settings, sandbox / "map.sav", [&](const std::string& message) {
         if (log != nullptr) *log += message + '\n';
       }});
  return sandbox.read("map.sav");
}

}  // namespace worldfarm::test
