#include "checkpoint_directory.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <string_view>
#include <vector>

#include "directory_record.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view set_aside_prefix = "replaced-";

std::vector<fs::path> list_entries(const fs::path& directory) {
  if (!fs::exists(directory)) return {};
  return {fs::directory_iterator(directory), fs::directory_iterator()};
}

fs::path get_set_aside_path(const RunDirectory& directory, const std::string& identity) {
  return directory.checkpoint_path() / std::format("{}{}", set_aside_prefix, hash_text(identity));
}

bool is_set_aside(const fs::path& entry) {
  const std::string name = entry.filename();
  return name.starts_with(set_aside_prefix) &&
         name.size() == set_aside_prefix.size() + hash_text("").size();
}

/// Whether a run writes this entry of the checkpoint directory.
bool is_run_entry(const RunDirectory& directory, fs::path entry) {
  if (entry.extension() == ".new") entry.replace_extension();
  const std::array paths{directory.status_path(), directory.frames_path(),
                         get_live_preview_path(directory.path)};
  return storage::is_checkpoint(entry) || is_temporary(entry) ||
         std::ranges::contains(paths, entry);
}

/// An entry of the same name is older, or is a part of an interrupted move.
void move_into(const fs::path& entry, const fs::path& target_directory) {
  fs::create_directory(target_directory);
  fs::remove_all(target_directory / entry.filename());
  rename_path(entry, target_directory / entry.filename());
}

[[noreturn]] void throw_foreign_entry(const fs::path& entry) {
  throw UsageError(std::format(
      "worldfarm did not write {}, and needs that directory for checkpoints; move it elsewhere",
      entry.string()));
}

}  // namespace

void check_checkpoint_directory_owned(const RunDirectory& directory) {
  const fs::path path = directory.checkpoint_path();
  if (fs::exists(path) && !fs::is_directory(path)) throw_foreign_entry(path);
  for (const fs::path& entry : list_entries(path)) {
    const bool is_hidden = entry.filename().string().starts_with('.');
    if (!is_run_entry(directory, entry) && !is_set_aside(entry) && !is_hidden)
      throw_foreign_entry(entry);
  }
}

void set_aside_checkpoints(const RunDirectory& directory, const std::string& identity) {
  const std::vector<fs::path> entries = list_entries(directory.checkpoint_path());
  for (const fs::path& entry : entries) {
    if (is_run_entry(directory, entry)) move_into(entry, get_set_aside_path(directory, identity));
  }
  if (!entries.empty()) sync_path(directory.checkpoint_path());
}

void prepare_checkpoint_directory(const RunDirectory& directory, const std::string& identity) {
  const fs::path path = directory.checkpoint_path();
  // The target of a link to scratch space may have been purged.
  fs::create_directories(fs::is_symlink(path) ? directory.path / fs::read_symlink(path) : path);
  const fs::path set_aside_path = get_set_aside_path(directory, identity);
  for (const fs::path& entry : list_entries(set_aside_path)) move_into(entry, path);
  fs::remove(set_aside_path);
}

void clear_checkpoint_directory(const RunDirectory& directory) {
  const fs::path path = directory.checkpoint_path();
  for (const fs::path& entry : list_entries(path)) {
    if (is_run_entry(directory, entry) || is_set_aside(entry)) fs::remove_all(entry);
  }
  if (!fs::is_symlink(path) && list_entries(path).empty()) fs::remove(path);
}

}  // namespace worldfarm::driver
