// Parses the built-in rulesets and the user's mapping file, which share one TOML schema.
#include "ruleset.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <format>
#include <initializer_list>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"
#include "worldfarm/util/text.hpp"
#include "worldfarm/world/terrain_categories.hpp"

namespace worldfarm::embedded {
std::string_view freeciv_rulesets();
}

namespace worldfarm::formats::freeciv {
namespace {

constexpr std::size_t max_mapping_bytes = 1 << 16;
/// toml++ recurses once for each part of a dotted key, without a limit of its own.
constexpr std::ptrdiff_t max_dot_count = 4000;
constexpr std::size_t max_resource_count = 100;
constexpr std::size_t max_rule_name_bytes = 47;  // Freeciv's limit
constexpr int max_yield = 50;

[[noreturn]] void throw_toml_error(const toml::source_region& region, std::string_view cause) {
  throw UsageError(
      std::format("{}:{}: {}", region.path ? *region.path : "", region.begin.line, cause));
}

/// The index of `name` in `names`. The error for an unknown name cites the line of `node`.
std::size_t find_name_index(std::span<const std::string_view> names, std::string_view name,
                            const toml::node& node) {
  const auto match = std::ranges::find(names, name);
  if (match == names.end()) {
    const auto choices = std::ranges::to<std::vector<std::string>>(names);
    throw_toml_error(node.source(), std::format("unknown name \"{}\"; use one of: {}", name,
                                                text::join(choices, ", ")));
  }
  return match - names.begin();
}

const toml::table& expect_table(const toml::node& node) {
  if (!node.is_table()) throw_toml_error(node.source(), "expected a table; write { key = value }");
  return *node.as_table();
}

/// Also rejects any key that is not in `allowed_keys`.
const toml::table& expect_table(const toml::node& node,
                                std::initializer_list<std::string_view> allowed_keys) {
  for (const auto& [key, value] : expect_table(node)) {
    find_name_index({allowed_keys.begin(), allowed_keys.size()}, key.str(), value);
  }
  return expect_table(node);
}

std::string expect_string(const toml::node& node) {
  if (!node.is_string()) {
    throw_toml_error(node.source(), "expected a string; put the name in straight quotes");
  }
  return node.as_string()->get();
}

std::string check_rule_name(std::string_view name, const toml::node& node) {
  const auto is_forbidden = [](unsigned char character) {
    return character < ' ' || character == '\\';
  };
  if (name.size() > max_rule_name_bytes || std::ranges::any_of(name, is_forbidden)) {
    throw_toml_error(node.source(),
                     std::format("a name has at most {} bytes and no backslash or control "
                                 "character; copy it from the ruleset's files",
                                 max_rule_name_bytes));
  }
  return std::string(name);
}

Terrain parse_terrain(const toml::node& node) {
  return Terrain(find_name_index(terrain_names, expect_string(node), node));
}

void read_optional(const toml::table& table, std::string_view key, std::string& name) {
  if (const toml::node* node = table.get(key)) name = check_rule_name(expect_string(*node), *node);
}

void read_optional(const toml::table& table, std::string_view key, bool& flag) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return;
  if (!node->is_boolean()) {
    throw_toml_error(node->source(), std::format("{} must be true or false", key));
  }
  flag = node->as_boolean()->get();
}

void read_optional(const toml::table& table, std::string_view key, Yield& yield) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return;
  const toml::array* components = node->as_array();
  const auto get_component = [&](std::size_t i) {
    const int value =
        components != nullptr && components->size() == 3 ? (*components)[i].value_or(-1) : -1;
    if (value >= 0 && value <= max_yield) return value;
    throw_toml_error(
        node->source(),
        std::format("write a yield as [food, shields, trade], each 0 to {}", max_yield));
  };
  yield = {get_component(0), get_component(1), get_component(2)};
}

void apply_resource_entry(Ruleset& ruleset, std::string_view name, const toml::node& node) {
  const toml::table& table = expect_table(node, {"yield", "found"});
  auto resource = std::ranges::find(ruleset.resources, name, &Resource::name);
  if (resource == ruleset.resources.end()) {
    if (ruleset.resources.size() == max_resource_count) {
      throw_toml_error(node.source(),
                       std::format("a ruleset has at most {} resources", max_resource_count));
    }
    resource = ruleset.resources.insert(resource, {check_rule_name(name, node)});
  }
  read_optional(table, "yield", resource->yield);
  if (const toml::node* deposit = table.get("found")) {
    resource->deposit = Deposit(find_name_index(deposit_names, expect_string(*deposit), *deposit));
  }
}

std::vector<std::uint8_t> parse_resource_list(const Ruleset& ruleset, const toml::node& list) {
  if (!list.is_array()) {
    throw_toml_error(list.source(), R"(write resources as a list: ["Gold", "Iron"])");
  }
  std::vector<std::uint8_t> indices;
  for (const toml::node& item : *list.as_array()) {
    const auto match = std::ranges::find(ruleset.resources, expect_string(item), &Resource::name);
    if (match == ruleset.resources.end()) {
      throw_toml_error(
          item.source(),
          std::format("there is no resource \"{}\"; add it to [resource]", expect_string(item)));
    }
    indices.push_back(std::uint8_t(match - ruleset.resources.begin()));
  }
  return indices;
}

void apply_terrain_entry(Ruleset& ruleset, std::string_view key, const toml::node& node) {
  TerrainRule& rule = ruleset.terrains[find_name_index(terrain_names, key, node)];
  if (node.is_string()) {
    rule = {};
    rule.substitute = parse_terrain(node);
    return;
  }
  const toml::table& table =
      expect_table(node, {"name", "yield", "resources", "river", "city", "start"});
  read_optional(table, "name", rule.name);
  read_optional(table, "yield", rule.yield);
  read_optional(table, "river", rule.allows_river);
  read_optional(table, "city", rule.allows_city);
  read_optional(table, "start", rule.allows_start);
  if (const toml::node* list = table.get("resources")) {
    rule.resources = parse_resource_list(ruleset, *list);
  }
  if (rule.name.empty()) {
    throw_toml_error(
        node.source(),
        std::format("terrain {} has no name; set name to its name in the ruleset", key));
  }
}

void apply_river_entry(Ruleset& ruleset, std::string_view key, const toml::node& node) {
  RiverRule& rule =
      ruleset.rivers[1 + find_name_index(std::span(river_names).subspan(1), key, node)];
  const toml::table& table = expect_table(node, {"name", "yield"});
  read_optional(table, "name", rule.name);
  read_optional(table, "yield", rule.yield);
}

void validate_ruleset(const Ruleset& ruleset, const toml::table& mapping) {
  const toml::node* terrains = mapping.get("terrain");
  const toml::source_region& region = (terrains != nullptr ? *terrains : mapping).source();
  for (std::size_t i = 0; i < terrain_names.size(); ++i) {
    const std::string& name = ruleset.terrains[i].name;
    if (ruleset.get_rule(ruleset.resolve_terrain(Terrain(i))).name.empty()) {
      throw_toml_error(
          region,
          std::format("the substitutes for terrain {} form a cycle; give one of them a name",
                      terrain_names[i]));
    }
    for (std::size_t j = 0; j < i && !name.empty(); ++j) {
      if (ruleset.terrains[j].name != name) continue;
      throw_toml_error(region, std::format(R"({0} and {1} are both named "{2}"; write {1} = "{0}")",
                                           terrain_names[j], terrain_names[i], name));
    }
  }
  const Terrain riverbed = ruleset.resolve_terrain(ruleset.riverbed);
  if (!ruleset.get_rule(riverbed).allows_river || is_water(riverbed)) {
    throw_toml_error(region,
                     "the riverbed terrain does not allow a river; set riverbed to one that does");
  }
}

/// Applies the mapping in `node` to `ruleset`, or to the one of `builtins` that its `like` key
/// names.
Ruleset apply_mapping(Ruleset ruleset, const toml::node& node,
                      const std::vector<Ruleset>& builtins) {
  const toml::table& mapping = expect_table(
      node, {"ruleset", "like", "needs", "hut", "riverbed", "terrain", "river", "resource"});
  if (const toml::node* like = mapping.get("like")) {
    const auto names = builtins | std::views::transform(&Ruleset::name) |
                       std::ranges::to<std::vector<std::string_view>>();
    ruleset = builtins[find_name_index(names, expect_string(*like), *like)];
  }
  read_optional(mapping, "ruleset", ruleset.directory);
  read_optional(mapping, "hut", ruleset.hut_name);
  if (const toml::node* requirements = mapping.get("needs")) {
    ruleset.requirements = expect_string(*requirements);
  }
  if (const toml::node* riverbed = mapping.get("riverbed")) {
    ruleset.riverbed = parse_terrain(*riverbed);
  }
  for (const auto& [section, apply_entry] : {std::pair{"resource", &apply_resource_entry},
                                             {"terrain", &apply_terrain_entry},
                                             {"river", &apply_river_entry}}) {
    if (!mapping.contains(section)) continue;
    for (const auto& [key, value] : expect_table(*mapping.get(section))) {
      apply_entry(ruleset, key.str(), value);
    }
  }
  validate_ruleset(ruleset, mapping);
  return ruleset;
}

toml::table parse_mapping_file(const std::string& file) {
  const std::string content = read_file(file, max_mapping_bytes);
  if (content.contains('\0')) {
    throw UsageError(file + " is not UTF-8 text; save it as UTF-8");
  }
  if (std::ranges::count(content, '.') > max_dot_count) {
    throw UsageError(
        std::format("{} is not a mapping file: it has over {} dots", file, max_dot_count));
  }
  try {
    return toml::parse(content, std::string_view(file));
  } catch (const toml::parse_error& error) {
    throw_toml_error(error.source(),
                     std::format("{}. A mapping file must be TOML in UTF-8", error.description()));
  }
}

}  // namespace

Terrain Ruleset::resolve_terrain(Terrain terrain) const {
  for (std::size_t step = 0; step < terrains.size() && get_rule(terrain).name.empty(); ++step) {
    terrain = get_rule(terrain).substitute.value_or(get_base_terrain(terrain));
  }
  return terrain;
}

bool Ruleset::has_extended_terrain() const {
  return std::any_of(terrains.begin() + int(Terrain::glacier_hills), terrains.end(),
                     [](const TerrainRule& rule) { return !rule.name.empty(); });
}

const std::vector<Ruleset>& get_builtin_rulesets() {
  static const std::vector<Ruleset> rulesets = [] {
    const toml::table file = toml::parse(embedded::freeciv_rulesets());
    // Parsed in file order, because each ruleset derives from an earlier one.
    std::vector<std::pair<std::size_t, std::string_view>> order;
    for (const auto& [name, node] : file) order.emplace_back(node.source().begin.line, name.str());
    std::ranges::sort(order);
    std::vector<Ruleset> builtins;
    for (const auto& [line, name] : order) {
      builtins.push_back(apply_mapping({}, *file.get(name), builtins));
      builtins.back().name = name;
      builtins.back().directory = file[name]["ruleset"].value_or(name);
    }
    return builtins;
  }();
  return rulesets;
}

Ruleset load_ruleset(const FreecivOptions& options) {
  const std::vector<Ruleset>& builtins = get_builtin_rulesets();
  const auto base = std::ranges::find(builtins, options.ruleset, &Ruleset::name);
  if (base == builtins.end()) {
    throw UsageError(
        std::format("freeciv.ruleset = {} is not a built-in ruleset", options.ruleset));
  }
  const std::string& file = options.mapping_file;
  if (file.empty()) return *base;
  const toml::table mapping = parse_mapping_file(file);
  if (mapping["ruleset"].value_or(std::string()).empty()) {
    throw UsageError(file + R"( names no ruleset; begin it with ruleset = "DIRECTORY_NAME")");
  }
  return apply_mapping(*base, mapping, builtins);
}

}  // namespace worldfarm::formats::freeciv
