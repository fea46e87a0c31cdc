#include "record_migration.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "recorded_output.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

constexpr const char* tile_index_filename = "index.json";

std::optional<Settings> read_embedded_settings(const fs::path& file) try {
  const std::optional<std::string> manifest = formats::read_embedded_manifest(file);
  return manifest ? std::optional(Settings::from_manifest(*manifest, file)) : std::nullopt;
} catch (const UsageError&) {
  return std::nullopt;
}

/// Tiles embed no manifest and other tools use the same file names, but only worldfarm writes this
/// index.
bool has_tile_index(const fs::path& directory) {
  const fs::path file = directory / tile_index_filename;
  constexpr std::uintmax_t max_index_bytes = 1 << 30;
  if (!fs::is_regular_file(file) || fs::file_size(file) > max_index_bytes) return false;
  const auto index = nlohmann::json::parse(read_file(file, max_index_bytes), nullptr, false);
  return index.contains("tiles") && index.contains("wrap");
}

FileHashes hash_own_directory_files(const formats::Format& format, const fs::path& output) {
  const bool is_indexed = has_tile_index(output);
  FileHashes files = hash_output(output);
  std::erase_if(files, [&](const auto& file) {
    const auto& [key, hash] = file;
    if (is_indexed && key == tile_index_filename) return false;
    const bool matches_pattern = std::ranges::any_of(format.parts, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), key.c_str(), FNM_PATHNAME | FNM_EXTMATCH) == 0;
    });
    return hash.empty() || !matches_pattern ||
           !(is_indexed || read_embedded_settings(output / key));
  });
  return files;
}

FileHashes hash_own_files(const formats::Format& format, const fs::path& output,
                          const std::optional<ExistingRun>& run) {
  const fs::file_status status = fs::symlink_status(output);
  if (!format.parts.empty())
    return fs::is_directory(status) ? hash_own_directory_files(format, output) : FileHashes{};
  if (!run || !fs::is_regular_file(status)) return {};
  const std::optional<Settings> embedded = read_embedded_settings(output);
  const bool is_of_run =
      embedded && embedded->compute_identity() == run->settings.compute_identity();
  return is_of_run ? hash_output(output) : FileHashes{};
}

void record_existing_files(const RunDirectory& directory, const DirectoryRecord& record) {
  const std::optional<ExistingRun> run = find_valid_run(directory);
  std::string digest;
  if (run) {
    record.write_run({.settings = run->settings, .is_finished = run->is_finished});
    if (run->has_valid_manifest)
      record.write_versions(manifest_filename, {{.files = hash_output(directory.manifest_path())}});
  }
  if (run && run->has_world) {
    digest = open_world_file(directory.world_path()).summary.digest;
    record.write_versions(world_filename,
                          {{.world_digest = digest, .files = hash_output(directory.world_path())}});
  }
  const formats::ExportOptions export_options = run ? run->settings : Settings();
  for (const formats::Format& format : formats::get_writable_formats()) {
    const std::string name = format.get_filename(export_options);
    const OutputVersion version{.world_digest = digest,
                                .format_name = format.name,
                                .files = hash_own_files(format, directory.path / name, run)};
    if (!version.files.empty()) record.write_versions(name, {version});
  }
}

}  // namespace

void create_missing_record(const RunDirectory& directory) {
  if (DirectoryRecord(directory.record_path()).exists()) return;
  write_atomically(directory.record_path(), [&](const fs::path& temporary) {
    const DirectoryRecord record(temporary);
    record.prepare_for_writing();
    record_existing_files(directory, record);
  });
}

}  // namespace worldfarm::driver
