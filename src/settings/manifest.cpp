// Converts Settings to and from TOML.
#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <toml++/toml.h>

#include "toml_string.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/files.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {
namespace fs = std::filesystem;

constexpr std::size_t max_manifest_bytes = 1 << 20;
/// toml++ recurses once per component of a dotted key, with no depth limit.
constexpr std::ptrdiff_t max_dots_per_line = 5000;
constexpr std::size_t max_key_bytes = 200;
constexpr std::string_view sweep_prefix = "sweep.";

std::string format_toml_array(std::vector<std::string> items, const auto& format_item) {
  for (std::string& item : items) item = format_item(item);
  return "[" + text::join(items, ", ") + "]";
}

std::string format_toml_value(const Key& key, const std::string& value) {
  if (key.type == ValueType::list) return format_toml_array(parse_list(value), format_toml_string);
  const bool is_unquoted = key.type == ValueType::flag || key.type == ValueType::integer ||
                           key.type == ValueType::real || key.type == ValueType::percent;
  // A key with a custom normalizer may accept words as well as numbers.
  const bool is_all_digits =
      !value.empty() && value.find_first_not_of("0123456789") == std::string::npos;
  return is_unquoted && (key.normalize == nullptr || is_all_digits) ? value
                                                                    : format_toml_string(value);
}

/// Serializes the keys that satisfy `is_included`: top-level keys first, then each table.
std::string format_toml_keys(const auto& is_included, const auto& get_value) {
  std::map<std::string, std::string> tables;
  for (const Key& key : get_all_keys()) {
    if (!is_included(key)) continue;
    const std::size_t dot = key.name.find('.');
    tables[dot == std::string::npos ? "" : key.name.substr(0, dot)] +=
        std::format("{} = {}\n", key.name.substr(dot + 1), format_toml_value(key, get_value(key)));
  }
  std::string toml;
  for (const auto& [name, lines] : tables) {
    toml += name.empty() ? lines : std::format("\n[{}]\n{}", name, lines);
  }
  return toml;
}

/// Converts a TOML value to the equivalent command-line text.
std::string to_argument_text(const toml::node& node) {
  if (const auto* string_value = node.as_string()) return string_value->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return text::format_number(number->get());
  if (node.is_table()) throw UsageError("an array cannot contain a table; use scalar values");
  if (const toml::array* array = node.as_array()) {
    std::vector<std::string> items;
    for (const toml::node& item : *array) items.push_back(to_argument_text(item));
    return format_list(items);
  }
  std::ostringstream out;
  out << toml::toml_formatter(node);
  return out.str();
}

/// Suggests a remedy for the toml++ error `message`.
std::string_view get_toml_error_hint(std::string_view message) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> hints{
      {{"utf-8", "Save the file as UTF-8"},
       {"redefine", "Give each key once"},
       {R"(\u00A0)", "Replace the no-break space with an ASCII space"},
       {R"(after '\r')", "Save the file with LF or CRLF line ends"},
       {"'`'", "Remove the ``` lines around the text"}}};
  for (const auto& [fragment, hint] : hints) {
    if (message.contains(fragment)) return hint;
  }
  return R"(Write key = value, with all but plain numbers in straight quotes: size = "512x256")";
}

class ManifestReader {
 public:
  ManifestReader(std::string origin, fs::path directory)
      : origin_(std::move(origin)), directory_(std::move(directory)) {}

  Settings read(std::string_view toml) {
    read_toml_table(parse_toml(toml), "");
    return settings_;
  }

 private:
  UsageError make_error(std::size_t line, std::string_view message) const {
    return UsageError{std::format("{}:{}: {}", origin_, line, message)};
  }

  toml::table parse_toml(std::string_view toml) const {
    if (toml.size() > max_manifest_bytes) {
      throw UsageError(origin_ + " exceeds the size limit of a manifest, 1 MiB");
    }
    if (toml.starts_with("\xff\xfe") || toml.starts_with("\xfe\xff")) {
      throw UsageError(origin_ + " is saved as UTF-16; save it as UTF-8");
    }
    if (toml.contains('\0')) {
      throw UsageError(origin_ +
                       " is neither UTF-8 text nor an image or scenario that worldfarm wrote");
    }
    const std::vector<std::string> lines = text::split(toml, "\n");
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (std::ranges::count(lines[i], '.') > max_dots_per_line) {
        throw make_error(
            i + 1, std::format("the line has more than {} dots; split it", max_dots_per_line));
      }
    }
    try {
      return toml::parse(toml);
    } catch (const toml::parse_error& error) {
      const std::string_view message = error.description();
      throw make_error(error.source().begin.line,
                       std::format("{}. {}", message, get_toml_error_hint(message)));
    }
  }

  void read_toml_table(const toml::table& table, const std::string& prefix) {
    for (const auto& [component, node] : table) {
      const std::string name = prefix + text::to_lower(component.str());
      if (const toml::table* subtable = node.as_table(); subtable && name.size() < max_key_bytes) {
        read_toml_table(*subtable, name + ".");
        continue;
      }
      try {
        read_entry(name, node);
      } catch (const UsageError& error) {
        throw make_error(node.source().begin.line, error.what());
      }
    }
  }

  void read_entry(const std::string& name, const toml::node& node) {
    if (name.starts_with(sweep_prefix)) {
      read_sweep(find_key(name.substr(sweep_prefix.size())), node);
    } else {
      const Key& key = find_key(name);
      if (settings_.is_explicit(key.name)) throw UsageError(key.name + " is set twice; remove one");
      settings_.set(key.name, get_input_text(key, node));
    }
  }

  void read_sweep(const Key& key, const toml::node& node) {
    if (key.scope != Scope::world || key.name == "seed" || key.name == "name") {
      throw UsageError(key.name + " cannot be swept; a sweep takes only world keys, " +
                       "and --seeds gives the seeds");
    }
    const toml::array* array = node.as_array();
    if (array == nullptr || array->empty()) {
      throw UsageError(std::format("sweep.{} is not a list; write its values in [ ]", key.name));
    }
    std::vector<std::string>& values = settings_.sweep[key.name];
    if (!values.empty()) throw UsageError(key.name + " is swept twice; remove one");
    std::set<std::string> seen;
    for (const toml::node& item : *array) {
      const std::string value = normalize_value(key, get_input_text(key, item));
      if (seen.insert(value).second) values.push_back(value);
    }
  }

  std::string get_input_text(const Key& key, const toml::node& node) const {
    std::string input = to_argument_text(node);
    if (key.type == ValueType::path && !input.empty()) return directory_ / input;
    return input;
  }

  std::string origin_;
  fs::path directory_;
  Settings settings_;
};

}  // namespace

Settings Settings::from_manifest(std::string_view toml, const std::string& origin,
                                 const fs::path& directory) {
  return ManifestReader(origin, directory).read(toml);
}

Settings Settings::from_embedded_manifest(std::string_view toml, const std::string& origin,
                                          const fs::path& output) {
  Settings settings = from_manifest(toml, origin, output.parent_path());
  const auto is_explicit_path = [&](const Key& key) {
    return key.type == ValueType::path && settings.is_explicit(key.name);
  };
  const fs::path sibling_manifest = output.parent_path() / "manifest.toml";
  if (std::ranges::none_of(get_all_keys(), is_explicit_path) ||
      get_file_type(sibling_manifest) != fs::file_type::regular) {
    return settings;
  }
  try {
    settings.resolve_paths_from(from_manifest(read_file(sibling_manifest, max_manifest_bytes),
                                              sibling_manifest.string(), output.parent_path()));
  } catch (const UsageError&) {
    // Ignored: that manifest.toml is not worldfarm's, so it does not describe this output.
  }
  return settings;
}

Settings Settings::from_file(const fs::path& file) {
  const fs::file_type type = get_file_type(file);
  if (type == fs::file_type::directory) return from_file(file / "manifest.toml");
  if (type == fs::file_type::not_found) {
    throw UsageError(std::format("there is no manifest {}; check the path", file.string()));
  }
  // A pipe can be read only once, so its format is not probed.
  const auto embedded =
      type == fs::file_type::regular ? formats::read_embedded_manifest(file) : std::nullopt;
  if (embedded) return from_embedded_manifest(*embedded, file.string(), file);
  return from_manifest(read_file(file, max_manifest_bytes), file.string(), file.parent_path());
}

std::string Settings::to_manifest(PathStyle paths) const {
  return format_toml_keys(
      [&](const Key& key) { return key.scope != Scope::invocation && has_value(key.name); },
      [&](const Key& key) { return format_value(key, paths); });
}

std::string Settings::to_explicit_manifest() const {
  std::string toml = format_toml_keys([&](const Key& key) { return is_explicit(key.name); },
                                      [&](const Key& key) { return get_string(key.name); });
  if (!sweep.empty()) toml += "\n[sweep]\n";
  for (const auto& [name, values] : sweep) {
    const Key& key = find_key(name);
    const auto format_item = [&](const std::string& value) {
      return format_toml_value(key, value);
    };
    toml += std::format("{} = {}\n", name, format_toml_array(values, format_item));
  }
  return toml;
}

}  // namespace worldfarm
