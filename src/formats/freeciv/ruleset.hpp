// A Freeciv ruleset's names, yields and resources for worldfarm's terrains.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/formats/freeciv_options.hpp"
#include "worldfarm/world/terrain.hpp"

namespace worldfarm::formats::freeciv {

/// The character for each Terrain in a scenario's map rows.
inline constexpr std::string_view terrain_symbols = ": +atdpgfjshmiATDFJSv;_-";
static_assert(terrain_symbols.size() == terrain_names.size());

struct Yield {
  int food = 0, shields = 0, trade = 0;
  Yield& operator+=(const Yield& other) {
    food += other.food;
    shields += other.shields;
    trade += other.trade;
    return *this;
  }
};

/// The geological setting in which a resource is most likely.
enum class Deposit : std::uint8_t { anywhere, range, basin, shelf, spring };
inline constexpr std::array<std::string_view, 5> deposit_names{"anywhere", "range", "basin",
                                                               "shelf", "spring"};

struct Resource {
  std::string name;
  Yield yield{};
  Deposit deposit = Deposit::anywhere;
};

struct TerrainRule {
  std::string name;                   ///< empty if the ruleset lacks this terrain
  std::optional<Terrain> substitute;  ///< used if `name` is empty; by default the base terrain
  Yield yield;
  std::vector<std::uint8_t> resources;  ///< indices into Ruleset::resources
  bool allows_river = true, allows_city = true, allows_start = false;
};

struct RiverRule {
  std::string name;
  Yield yield;
};

struct Ruleset {
  std::string name;                       ///< the value of `freeciv.ruleset`
  std::string directory;                  ///< in Freeciv's data path
  std::string requirements;               ///< the software needed, if not just any Freeciv
  std::string hut_name;                   ///< empty if there are no huts
  Terrain riverbed = Terrain::grassland;  ///< replaces a terrain that allows no river
  std::array<TerrainRule, terrain_names.size()> terrains;
  std::array<RiverRule, river_names.size()> rivers;
  std::vector<Resource> resources;

  const TerrainRule& get_rule(Terrain terrain) const { return terrains[std::size_t(terrain)]; }
  const RiverRule& get_rule(River river) const { return rivers[std::size_t(river)]; }
  /// `terrain` if the ruleset has it, or else its substitute.
  Terrain resolve_terrain(Terrain terrain) const;
  bool has_extended_terrain() const;
};

const std::vector<Ruleset>& get_builtin_rulesets();
/// The selected built-in ruleset, with the overrides of the mapping file applied.
Ruleset load_ruleset(const FreecivOptions& options);

}  // namespace worldfarm::formats::freeciv
