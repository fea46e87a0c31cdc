// The JSON representation of LibraryHeader.
#include <xxhash.h>

#include <exception>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::catalog {
namespace {

using Json = nlohmann::ordered_json;

/// Copying a JSON value is recursive, so unlimited nesting could overflow the stack.
constexpr int max_json_depth = 16;

/// Column names are inserted into SQL without escaping, so their characters are restricted.
std::string parse_column_name(const Json& json) {
  auto name = json.get<std::string>();
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw std::invalid_argument("a column name does not match [a-z0-9_]+");
  }
  return name;
}

LibraryHeader parse_header(const Json& json) {
  LibraryHeader header;
  header.model = json.at("model");
  for (const Json& name : json.at("statistics"))
    header.statistic_names.push_back(parse_column_name(name));
  for (const Json& entry : json.at("variants")) {
    Variant& variant = header.variants.emplace_back();
    variant.manifest = entry.at("manifest");
    for (const auto& [name, value] : entry.at("swept").items()) {
      if (header.variants.size() == 1)
        header.swept_columns.push_back({parse_column_name(name), value.is_string()});
      variant.swept_values.push_back(value.is_string() ? Value(value.get<std::string>())
                                                       : Value(value.get<double>()));
    }
    if (variant.swept_values.size() != header.swept_columns.size()) {
      throw std::invalid_argument(
          std::format("variant {} has {} swept keys, expected {}", header.variants.size() - 1,
                      variant.swept_values.size(), header.swept_columns.size()));
    }
  }
  if (header.variants.empty()) throw std::invalid_argument("\"variants\" is empty");
  if (header.statistic_names.empty()) throw std::invalid_argument("\"statistics\" is empty");
  std::set<std::string> names;
  for (const Column& column : header.get_columns()) {
    if (!names.insert(column.name).second)
      throw std::invalid_argument("duplicate column name " + column.name);
  }
  header.identity.settings_id = header.compute_settings_id();
  if (json.at("format") > 1)
    header.identity.untagged_shards = json.at("untagged_shards").get<std::set<std::string>>();
  return header;
}

/// Removes the lines of the form `KEY = "/PATH"`.
std::string remove_path_lines(std::string_view manifest) {
  std::string result;
  for (const auto range : manifest | std::views::split('\n')) {
    const std::string_view line(range);
    const std::size_t key_end = line.find(' ');
    if (key_end != std::string_view::npos && line.substr(key_end).starts_with(" = \"/")) continue;
    result.append(line).push_back('\n');
  }
  return result;
}

}  // namespace

LibraryHeader LibraryHeader::from_json(const std::string& json, const std::string& origin) try {
  const Json root = Json::parse(json, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > max_json_depth)
      throw std::invalid_argument(std::format("nesting depth exceeds {}", max_json_depth));
    return true;
  });
  const int format_version = root.at("format");
  if (format_version > library_format_version) {
    throw UsageError(
        std::format("{} has format {}, but this program reads up to {}; use a newer worldfarm",
                    origin, format_version, library_format_version));
  }
  return parse_header(root);
} catch (const UsageError&) {
  throw;
} catch (const std::exception& error) {
  throw CorruptHeaderError(
      std::format("{} is corrupt, or is not a seed library header: {}", origin, error.what()));
}

std::string LibraryHeader::to_json() const {
  Json root{{"format", identity.untagged_shards ? library_format_version : 1},
            {"model", model},
            {"statistics", statistic_names}};
  for (const Variant& variant : variants) {
    Json swept = Json::object();
    for (const auto& [column, value] : std::views::zip(swept_columns, variant.swept_values)) {
      swept[column.name] =
          column.is_text ? Json(std::get<std::string>(value)) : Json(std::get<double>(value));
    }
    root["variants"].push_back({{"swept", swept}, {"manifest", variant.manifest}});
  }
  if (identity.untagged_shards) root["untagged_shards"] = *identity.untagged_shards;
  return root.dump(1) + "\n";
}

std::string LibraryHeader::compute_settings_id() const {
  // The manifests are not parsed, so that a release with other keys computes the same id. They
  // include the swept values.
  std::string text = std::to_string(model);
  for (const std::string& name : statistic_names) text += " " + name;
  for (const Column& column : swept_columns) text += "," + column.name;
  for (const Variant& variant : variants) text += "\n" + remove_path_lines(variant.manifest);
  return std::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

}  // namespace worldfarm::catalog
