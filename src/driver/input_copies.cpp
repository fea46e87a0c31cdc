#include "input_copies.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "worldfarm/formats/height_import.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

constexpr const char *mapping_key = "freeciv.mapping", *relief_key = "relief.file";
constexpr std::array input_keys{mapping_key, relief_key};
constexpr std::uintmax_t max_input_copy_bytes = 256 << 20;

fs::path get_inputs_path(const RunDirectory& directory) {
  return directory.record_path() / "inputs";
}

/// The copy keeps the file's name, which outputs embed and which may give a RAW file's size. A
/// relief is filed under its checksum, so that no other file of that name can take its place.
fs::path get_input_copy_path(const RunDirectory& directory, const Settings& settings,
                             std::string_view key) {
  const std::string subdirectory =
      key == relief_key ? "relief-" + sanitize_filename(settings.get_string("relief.checksum"))
                        : "mapping";
  return get_inputs_path(directory) / subdirectory / fs::path(settings.get_string(key)).filename();
}

}  // namespace

void store_input_copies(const RunDirectory& directory, const Settings& settings) {
  for (const std::string_view key : input_keys) {
    const fs::path original = settings.get_string(key);
    std::error_code ignored;  // another user's original may be inaccessible
    if (!fs::is_regular_file(original, ignored) || fs::file_size(original) > max_input_copy_bytes)
      continue;
    const fs::path copy = get_input_copy_path(directory, settings, key);
    const bool is_needed = key == relief_key
                               ? !fs::exists(copy) && formats::compute_file_checksum(original) ==
                                                          settings.get_string("relief.checksum")
                               : !has_same_content(original, copy);
    if (!is_needed) continue;
    fs::create_directories(copy.parent_path());
    write_atomically(copy, [&](const fs::path& temporary) { fs::copy_file(original, temporary); });
  }
}

void remove_unused_input_copies(const RunDirectory& directory, const Settings& settings) {
  if (!fs::exists(get_inputs_path(directory))) return;
  std::vector<fs::path> paths{fs::recursive_directory_iterator(get_inputs_path(directory)),
                              fs::recursive_directory_iterator()};
  for (const char* key : input_keys) {
    if (!settings.has_value(key)) continue;
    const fs::path copy = get_input_copy_path(directory, settings, key);
    std::erase(paths, copy);
    std::erase(paths, copy.parent_path());
  }
  for (const fs::path& path : paths) fs::remove_all(path);
}

Settings locate_moved_inputs(const RunDirectory& directory, Settings settings) {
  for (const char* key : input_keys) {
    std::error_code ignored;  // another user's original may be inaccessible
    if (!settings.has_value(key) || fs::exists(settings.get_string(key), ignored)) continue;
    const fs::path copy = get_input_copy_path(directory, settings, key);
    if (fs::exists(copy)) settings.set(key, fs::absolute(copy).string());
  }
  return settings;
}

}  // namespace worldfarm::driver
