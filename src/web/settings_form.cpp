#include "settings_form.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <format>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "temporary_directory.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/settings/keys.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::web {
namespace {

/// Indexed by ValueType.
constexpr std::array<std::string_view, 11> value_type_names{"text", "path",     "flag",   "integer",
                                                            "real", "percent",  "choice", "size",
                                                            "box",  "duration", "list"};
constexpr int max_map_pixels = 8192;
/// Replaces the file name in error messages about an upload.
constexpr const char* upload_display_name = "the file";

/// Each download selects its own format, and the server has only the current model.
bool is_set_by_server(const Key& key) { return key.name == "formats" || key.name == "model"; }

bool is_form_key(const Key& key) {
  static const std::vector<Key> file_format_keys = get_format_keys();
  return key.scope != Scope::invocation && key.type != ValueType::path && !is_set_by_server(key) &&
         key.name != "time-lapse" && !key.name.starts_with("slurm.") &&
         !std::ranges::contains(file_format_keys, key.name, &Key::name);
}

/// Restricts the choices and range of `key` to what the server permits.
Key apply_server_limits(Key key) {
  if (key.name == "relief.method") std::erase(key.choices, "import");
  if (key.name == "map.pixels") key.max = max_map_pixels;
  return key;
}

/// The image and scenario readers take a path, so the upload goes through a temporary file.
std::optional<std::string> extract_embedded_manifest(const std::string& upload) {
  const TemporaryDirectory directory;
  const std::string path = directory.path() / "upload";
  write_file(path, upload);
  try {
    return formats::read_embedded_manifest(path);
  } catch (const std::runtime_error& error) {
    std::string message = error.what();
    const std::size_t offset = message.find(path);
    if (offset != std::string::npos) message.replace(offset, path.size(), upload_display_name);
    throw UsageError(message);
  }
}

/// Removes each field that equals its default given the other fields, so that a dependent default
/// is recomputed when the user edits the form.
void remove_default_fields(FormFields& fields) {
  Settings settings = parse_form_settings(fields);
  if (!settings.is_explicit("seed")) settings.set("seed", "1");
  const std::string expected_manifest = settings.resolved().to_manifest();
  std::erase_if(fields, [&](const auto& field) {
    Settings reduced = settings;
    reduced.unset(field.first);
    try {
      if (reduced.resolved().to_manifest() != expected_manifest) return false;
    } catch (const UsageError&) {
      return false;  // the other fields are invalid without this one
    }
    settings = reduced;
    return true;
  });
}

}  // namespace

Json describe_form_keys() {
  Json keys = Json::array();
  for (const Key& declared_key : get_all_keys()) {
    if (!is_form_key(declared_key)) continue;
    const Key key = apply_server_limits(declared_key);
    keys.push_back({{"name", key.name},
                    {"is_output", key.scope == Scope::output},
                    {"type", value_type_names.at(std::size_t(key.type))},
                    {"default_value", key.default_value},
                    {"help", key.help},
                    {"min", key.min},
                    {"max", key.max},
                    {"choices", key.choices}});
  }
  return keys;
}

Json describe_presets() {
  const std::vector<std::pair<const char*, FormFields>> presets{
      {"Earth-like", {}},
      {"Archipelago", {{"land", "14"}, {"islands", "100"}, {"wetness", "65"}}},
      {"Supercontinent",
       {{"land", "45"}, {"relief.method", "pangaea"}, {"relief.continents", "1"}}},
      {"Ice age", {{"land", "42"}, {"warmth", "15"}}},
      {"Desert", {{"land", "70"}, {"warmth", "80"}, {"wetness", "12"}}},
      {"Freeciv game", {{"size", "64x128"}, {"topology", "iso-hex"}, {"freeciv.players", "8"}}},
      {"Poster", {{"size", "2048x1024"}, {"base", "512x256"}}}};
  Json json = Json::array();
  for (const auto& [name, values] : presets) json.push_back({{"name", name}, {"values", values}});
  return json;
}

Settings parse_form_settings(const FormFields& fields) {
  Settings settings;
  for (const auto& [name, value] : fields) {
    const Key& key = find_key(name);
    if (!is_form_key(key)) {
      throw UsageError(std::format("{} {}; set it on the command line", key.name,
                                   key.type == ValueType::path
                                       ? "is a file path, which the server does not accept"
                                       : "is not available on the web page"));
    }
    settings.set(key.name, normalize_value(apply_server_limits(key), value));
  }
  return settings;
}

Settings resolve_form_settings(const Settings& form_settings) {
  Settings settings = form_settings.resolved();
  settings.set("model", std::to_string(model_version));
  return settings;
}

Json get_form_values(const Settings& settings) {
  Json values = Json::object();
  for (const Key& key : get_all_keys()) {
    if (is_form_key(key) && settings.has_value(key.name)) {
      values[key.name] = settings.get_string(key.name);
    }
  }
  return values;
}

Json describe_effective_settings(const Settings& form_settings, Settings resolved) {
  resolved.unset("model");
  if (!form_settings.is_explicit("seed")) resolved.unset("seed");
  return {{"values", get_form_values(resolved)}, {"command", resolved.to_command_line()}};
}

Json import_settings(const std::string& upload) {
  if (upload.empty()) throw UsageError("the file is empty; choose a manifest, image or scenario");
  const Settings settings = Settings::from_manifest(
      extract_embedded_manifest(upload).value_or(upload), upload_display_name);
  if (settings.is_explicit("relief.file")) {
    throw UsageError(
        "relief.file is a file path, which the server does not accept; use `worldfarm run`");
  }
  FormFields fields;
  std::vector<std::string> ignored_keys;
  for (const Key& key : get_all_keys()) {
    if (!settings.is_explicit(key.name)) continue;
    // Ignoring a world key would change the world. If the form does not have one,
    // remove_default_fields throws.
    if (is_form_key(key) || key.scope == Scope::world) {
      fields[key.name] = settings.get_string(key.name);
    } else if (settings.get_string(key.name) != key.default_value && !is_set_by_server(key)) {
      ignored_keys.push_back(key.name);
    }
  }
  for (const auto& [name, values] : settings.sweep) ignored_keys.push_back("sweep." + name);
  remove_default_fields(fields);
  if (!is_reproducible(settings)) fields["model"] = settings.get_string("model");
  return {{"values", fields}, {"ignored_keys", ignored_keys}};
}

}  // namespace worldfarm::web
