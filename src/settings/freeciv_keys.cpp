// The `freeciv.*` keys and their conversion to typed options.
#include <algorithm>
#include <filesystem>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/settings/freeciv_options.hpp"
#include "worldfarm/settings/keys.hpp"

namespace worldfarm {
namespace {

/// The enumerator that a choice key names. `names` is in the order of the enum.
template <class Enum>
Enum get_freeciv_choice(const Settings& settings, std::string_view key,
                        std::span<const std::string_view> names) {
  return Enum(std::ranges::find(names, settings.get_string(key)) - names.begin());
}

}  // namespace

formats::FreecivOptions parse_freeciv_options(const Settings& settings) {
  formats::FreecivOptions options{
      .ruleset = settings.get_string("freeciv.ruleset"),
      .mapping_file = settings.get_string("freeciv.mapping"),
      .start_policy = get_freeciv_choice<formats::FreecivStartPolicy>(
          settings, "freeciv.starts", formats::freeciv_start_policy_names),
      .resource_fraction = settings.get_real("freeciv.resources") / 100,
      .hut_fraction = settings.get_real("freeciv.huts") / 100,
      .wetness = settings.get_real("wetness") / 100,
      .compression = get_freeciv_choice<formats::FreecivCompression>(
          settings, "freeciv.compress", formats::freeciv_compression_names),
      .command_line = settings.to_command_line(),
      .program_version = std::string(get_program_version())};
  if (settings.has_value("freeciv.players")) {
    options.player_count = int(settings.get_integer("freeciv.players"));
  }
  if (settings.has_value("freeciv.size")) options.size = settings.get_size("freeciv.size");
  if (settings.has_value("freeciv.source")) options.source = settings.get_string("freeciv.source");
  return options;
}

void check_freeciv_settings(const Settings& settings) {
  const formats::FreecivOptions options = parse_freeciv_options(settings);
  const bool uses_ruleset = std::ranges::contains(settings.get_list("formats"), "freeciv") ||
                            settings.get_bool("install") || settings.get_bool("map.starts");
  // A stored world's mapping file may have been moved, which matters only to a scenario.
  if (uses_ruleset || options.mapping_file.empty() ||
      std::filesystem::exists(options.mapping_file)) {
    formats::check_freeciv_ruleset(options, settings.get_bool("extended"));
  }
  if (options.size) {
    formats::check_freeciv_size(*options.size, settings.get_size("size"),
                                get_freeciv_choice<Topology>(settings, "topology", topology_names));
  }
}

std::vector<Key> get_freeciv_keys() {
  constexpr Scope output = Scope::output;
  return {
      {.name = "freeciv.ruleset",
       .scope = output,
       .type = ValueType::choice,
       .default_value = "civ2civ3",
       .help = "The scenario's ruleset. An extended world uses hh, which needs Freeciv 3.2. For a "
               "custom ruleset, see freeciv.mapping",
       .choices = {"civ2civ3", "classic", "multiplayer", "sandbox", "experimental", "civ1", "civ2",
                   "alien", "alien-3.2", "hh"}},
      {.name = "freeciv.mapping",
       .scope = output,
       .type = ValueType::path,
       .help = "A TOML file that names a custom ruleset and lists its differences from "
               "freeciv.ruleset"},
      {.name = "freeciv.players",
       .scope = output,
       .type = ValueType::integer,
       .help = "The number of start positions, which limits the number of players. Unset: derived "
               "from the land area",
       .min = 1,
       .max = 500},
      {.name = "freeciv.starts",
       .scope = output,
       .type = ValueType::choice,
       .default_value = "anywhere",
       .help = "Where players start: on any land, all on one continent, on a continent each, "
               "leaving a New World empty, or wherever the server puts them",
       .choices = std::ranges::to<std::vector<std::string>>(formats::freeciv_start_policy_names)},
      {.name = "freeciv.resources",
       .scope = output,
       .type = ValueType::percent,
       .default_value = "10",
       .help = "The percentage of tiles with a resource, among those whose terrain allows one",
       .min = 0,
       .max = 100},
      {.name = "freeciv.huts",
       .scope = output,
       .type = ValueType::percent,
       .default_value = "2",
       .help = "The percentage of land tiles with a hut",
       .min = 0,
       .max = 20},
      {.name = "freeciv.size",
       .scope = output,
       .type = ValueType::size,
       .help = "Downsample the world to this size for the scenario. Unset: the world's own size, "
               "or the largest that Freeciv loads"},
      {.name = "freeciv.compress",
       .scope = output,
       .type = ValueType::choice,
       .default_value = "none",
       .help = "Write world.sav.gz or world.sav.xz in place of world.sav",
       .choices = std::ranges::to<std::vector<std::string>>(formats::freeciv_compression_names)},
      {.name = "freeciv.source",
       .scope = output,
       .type = ValueType::text,
       .help = "The scenario file that a map was loaded from. Set by loading; no manifest "
               "reproduces such a map"},
  };
}

}  // namespace worldfarm
