#include "worldfarm/settings/settings.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/grid/grid.hpp"
#include "worldfarm/settings/freeciv_options.hpp"
#include "worldfarm/settings/relief_import.hpp"
#include "worldfarm/settings/relief_keys.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {

constexpr Size default_square_size{512, 256};

/// Returns a value below 2^53, so that JSON parsers and spreadsheets represent it exactly.
std::uint64_t generate_random_seed() {
  std::random_device source;
  return (std::uint64_t{source()} << 32 | source()) >> 11;
}

/// The size with the cell count and physical aspect ratio of the default square grid.
Size compute_default_size(Topology topology) {
  const Point pitch = Grid{.topology = topology}.neighborhood().pitch;
  const double stretch = std::sqrt(pitch.x / pitch.y);
  const auto round_to_even = [](double cells) { return 2 * int(std::lround(cells / 2)); };
  return {round_to_even(default_square_size.width / stretch),
          round_to_even(default_square_size.height * stretch)};
}

/// The default of `key`, including those that depend on other keys.
std::string compute_default_value(const Key& key, const Settings& settings) {
  if (key.name == "topology" && settings.get_bool("extended")) return "iso-hex";
  if (key.name == "freeciv.ruleset" && settings.get_bool("extended")) return "hh";
  if (key.name == "size") {
    return format_size(compute_default_size(settings.get_enum<Topology>("topology")));
  }
  if (key.name == "base") return settings.get_string("size");
  if (key.name == "rounds" && settings.has_value("base")) {
    const Size base = settings.get_size("base");
    return std::to_string(std::max(base.width, base.height));
  }
  return key.default_value;
}

void check_even_height(const Settings& settings, std::string_view key) {
  const Size size = settings.get_size(key);
  const std::string topology = settings.get_string("topology");
  if (topology == "square" || size.height % 2 == 0) return;
  throw UsageError(
      std::format("{} = {} has an odd height, but the {} topology requires an even one; use {}",
                  key, format_size(size), topology, format_size({size.width, size.height + 1})));
}

/// Reading a key that has no value is a programming error, not a usage error.
std::string get_required_value(const Settings& settings, std::string_view key) {
  if (!settings.has_value(key)) {
    throw std::logic_error(std::format("the setting {} has no value", key));
  }
  return settings.get_string(key);
}

}  // namespace

void Settings::set(std::string_view key, std::string_view input) {
  const Key& declaration = find_key(key);
  explicit_values_[declaration.name] = normalize_value(declaration, input);
}

void Settings::unset(std::string_view key) { explicit_values_.erase(find_key(key).name); }

void Settings::merge(const Settings& other) {
  for (const auto& [key, value] : other.explicit_values_) {
    explicit_values_[key] = value;
    sweep.erase(key);
  }
  for (const auto& [key, values] : other.sweep) sweep[key] = values;
}

void Settings::resolve_paths_from(const Settings& other) {
  for (auto& [name, value] : explicit_values_) {
    const Key& key = find_key(name);
    if (key.type == ValueType::path &&
        format_value(key, PathStyle::filename) == other.format_value(key, PathStyle::filename)) {
      value = other.get_string(name);
    }
  }
}

bool Settings::is_explicit(std::string_view key) const {
  return explicit_values_.contains(find_key(key).name);
}

bool Settings::has_value(std::string_view key) const {
  return is_explicit(key) || !find_key(key).default_value.empty();
}

std::string Settings::get_string(std::string_view key) const {
  const Key& declaration = find_key(key);
  const auto found = explicit_values_.find(declaration.name);
  return found == explicit_values_.end() ? declaration.default_value : found->second;
}

std::string Settings::format_value(const Key& key, PathStyle paths) const {
  if (key.type != ValueType::path || paths == PathStyle::absolute) return get_string(key.name);
  return std::filesystem::path(get_string(key.name)).filename();
}

bool Settings::get_bool(std::string_view key) const {
  return has_value(key) && parse_bool(get_string(key));
}

std::int64_t Settings::get_integer(std::string_view key) const {
  return parse_integer(get_required_value(*this, key));
}

double Settings::get_real(std::string_view key) const {
  const std::string value = get_required_value(*this, key);
  return find_key(key).type == ValueType::duration ? parse_duration(value) : parse_real(value);
}

Size Settings::get_size(std::string_view key) const {
  return parse_size(get_required_value(*this, key));
}

Box Settings::get_box(std::string_view key) const {
  return parse_box(get_required_value(*this, key));
}

std::vector<std::string> Settings::get_list(std::string_view key) const {
  return parse_list(get_string(key));
}

std::size_t Settings::get_choice_index(std::string_view key) const {
  const std::vector<std::string>& choices = find_key(key).choices;
  return std::ranges::find(choices, get_required_value(*this, key)) - choices.begin();
}

Settings Settings::resolved() const {
  Settings result = *this;
  const auto fill_default = [&](std::string_view key) {
    if (!result.is_explicit(key)) result.set(key, compute_default_value(find_key(key), result));
  };
  resolve_relief_rules(result);
  if (!is_explicit("seed")) result.set("seed", std::to_string(generate_random_seed()));
  if (get_bool("extended")) {
    fill_default("topology");
    fill_default("freeciv.ruleset");
  }
  resolve_relief_file(result);
  for (const char* key : {"size", "base", "rounds"}) fill_default(key);
  for (const char* key : {"size", "base"}) check_even_height(result, key);
  check_freeciv_settings(result);
  plan_stages(recipe_of(result));
  return result;
}

std::string Settings::compute_identity() const {
  std::string lines;
  for (const Key& key : get_all_keys()) {
    // A file contributes its checksum, but not its path.
    if (key.scope != Scope::world || key.type == ValueType::path || key.name == "name") continue;
    if (const std::string value = get_string(key.name); !value.empty()) {
      lines += std::format("{} = {}\n", key.name, value);
    }
  }
  return lines;
}

std::string Settings::to_command_line(PathStyle paths) const {
  std::string line = "worldfarm run";
  for (const Key& key : get_all_keys()) {
    if (key.scope == Scope::invocation || !is_explicit(key.name)) continue;
    const std::string value = format_value(key, paths);
    // With a relief file, an omitted world key would come from the file instead of the default.
    const bool can_omit = key.scope != Scope::world || !is_explicit("relief.file");
    if (can_omit && value == compute_default_value(key, *this)) continue;
    line += std::format(" --{}{}{}", key.name, value.starts_with('-') ? "=" : " ",
                        quote_for_shell(value));
  }
  return line;
}

std::string_view get_program_version() { return WORLDFARM_VERSION; }

}  // namespace worldfarm
