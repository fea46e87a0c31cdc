// The keys of `worldfarm farm`, and their parsing into FarmOptions.
#include <algorithm>
#include <string>
#include <vector>

#include "worldfarm/settings/farm_options.hpp"
#include "worldfarm/settings/keys.hpp"

namespace worldfarm {
namespace {

/// A list given as one string is split at every comma, including those of `x IN (5, 6)`. This
/// rejoins items until their parentheses balance.
std::vector<std::string> rejoin_keep_conditions(const std::vector<std::string>& items) {
  std::vector<std::string> conditions;
  for (const std::string& item : items) {
    const bool is_unbalanced =
        !conditions.empty() &&
        std::ranges::count(conditions.back(), '(') > std::ranges::count(conditions.back(), ')');
    if (is_unbalanced) {
      conditions.back() += ", " + item;
    } else {
      conditions.push_back(item);
    }
  }
  return conditions;
}

}  // namespace

std::vector<Key> get_farm_keys() {
  return {
      {.name = "seeds",
       .scope = Scope::invocation,
       .help = "farm: seeds and ranges of seeds (1..1000, 7), or a file of them"},
      {.name = "keep",
       .scope = Scope::invocation,
       .type = ValueType::list,
       .help = "farm: SQL conditions on a world's statistics; the world is kept if all hold"},
      {.name = "until",
       .scope = Scope::invocation,
       .type = ValueType::integer,
       .help = "farm: stop after this many kept worlds, counted in seed order",
       .min = 1,
       .max = 1e12},
      {.name = "store",
       .scope = Scope::invocation,
       .type = ValueType::choice,
       .default_value = "worlds",
       .help = "farm: store the kept worlds, or only their statistics",
       .choices = {"worlds", "stats"}},
      {.name = "group",
       .scope = Scope::invocation,
       .type = ValueType::integer,
       .help = "farm: generate each world on this many ranks, with checkpoints; by default only "
               "worlds that need over a minute or 500 MB have checkpoints",
       .min = 1,
       .max = 1e6},
  };
}

FarmOptions parse_farm_options(const Settings& settings) {
  FarmOptions options;
  if (settings.has_value("seeds")) options.seeds = settings.get_string("seeds");
  options.keep_conditions = rejoin_keep_conditions(settings.get_list("keep"));
  if (settings.has_value("until")) options.target_kept_count = settings.get_integer("until");
  if (settings.get_string("store") == "stats") options.store_mode = StoreMode::statistics;
  if (settings.has_value("group")) options.group_size = int(settings.get_integer("group"));
  return options;
}

}  // namespace worldfarm
