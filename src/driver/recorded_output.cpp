#include "recorded_output.hpp"

#include <algorithm>
#include <format>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

bool has_file(const OutputVersion& version, const std::string& key, const std::string& hash) {
  const auto recorded = version.files.find(key);
  return recorded != version.files.end() && recorded->second == hash;
}

/// The keys of the output's FileHashes.
std::vector<std::string> list_output_keys(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (!fs::exists(status)) return {};
  if (!fs::is_directory(status)) return {""};
  std::vector<std::string> keys;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (!fs::is_directory(entry.symlink_status()))
      keys.push_back(entry.path().lexically_relative(path));
  }
  return keys;
}

}  // namespace

FileHashes hash_output(const fs::path& path) {
  FileHashes hashes;
  for (const std::string& key : list_output_keys(path)) {
    const fs::path file = get_output_file(path, key);
    hashes[key] = fs::is_regular_file(file) ? hash_file(file) : "";
  }
  return hashes;
}

fs::path get_output_file(const fs::path& output, const std::string& key) {
  return key.empty() ? output : output / key;
}

RecordedOutput::RecordedOutput(const RunDirectory& directory, const std::string& name)
    : record_(directory.record_path()),
      name_(name),
      path_(directory.path / name),
      versions_(record_.read_versions(name)) {}

const FileHashes& RecordedOutput::get_files() const {
  if (!files_) files_ = hash_output(path_);
  return *files_;
}

OutputState RecordedOutput::compute_state() const {
  if (get_files().empty()) return OutputState::absent;
  if (find_current_version() != nullptr) return OutputState::intact;
  return find_unrecorded_key() ? OutputState::foreign : OutputState::altered;
}

const OutputVersion* RecordedOutput::find_current_version() const {
  const auto found = std::ranges::find_last(versions_, get_files(), &OutputVersion::files);
  return found.empty() ? nullptr : &found.front();
}

std::optional<std::string> RecordedOutput::find_unrecorded_key() const {
  for (const std::string& key : list_output_keys(path_)) {
    const auto has_key = [&](const OutputVersion& version) { return version.files.contains(key); };
    if (std::ranges::none_of(versions_, has_key)) return key;
  }
  return std::nullopt;
}

bool RecordedOutput::has_unrecorded_content() const {
  return std::ranges::any_of(get_files(), [&](const auto& file) {
    return std::ranges::none_of(versions_, [&](const OutputVersion& version) {
      return has_file(version, file.first, file.second);
    });
  });
}

void RecordedOutput::check_no_foreign_file_inside() const {
  const std::optional<std::string> key = find_unrecorded_key();
  if (!key || key->empty()) return;
  throw UsageError(std::format(
      "worldfarm did not write {}, and the new {} would overwrite it; move it elsewhere",
      (path_ / *key).string(), name_));
}

void RecordedOutput::rename_to_kept(const LogCallback& log) const {
  fs::path kept_path = path_.string() + ".kept";
  for (int number = 2; fs::exists(fs::symlink_status(kept_path)); ++number)
    kept_path = std::format("{}.kept-{}", path_.string(), number);
  rename_path(path_, kept_path);
  if (log)
    log(std::format("{} was not as worldfarm wrote it, and is kept as {}.", path_.string(),
                    kept_path.string()));
}

void RecordedOutput::prepare_replacement(const OutputVersion& version, const RunDirectoryLock& lock,
                                         const LogCallback& log) const {
  lock.check_owner();
  const bool is_single_file = version.files.contains("");
  if (is_single_file && fs::is_directory(path_)) {
    throw UsageError(std::format("{} is a directory; move it elsewhere", path_.string()));
  }
  const OutputVersion* current = find_current_version();
  const bool is_empty_file = is_single_file && get_files() == FileHashes{{"", hash_text("")}};
  const bool is_unverified = current != nullptr && !current->is_verified() &&
                             current->world_digest == version.world_digest;
  const bool must_keep =
      get_files() != version.files && !is_empty_file && (is_unverified || has_unrecorded_content());
  std::vector<OutputVersion> versions;
  if (must_keep) {
    rename_to_kept(log);
  } else if (current != nullptr && current->files != version.files) {
    versions.push_back(*current);
  } else if (!get_files().empty() && get_files() != version.files) {
    versions = versions_;  // an incomplete directory, whose files must stay recorded
  }
  versions.push_back(version);
  record_.write_versions(name_, versions);
}

void RecordedOutput::remove_if_of_worlds(const std::vector<std::string>& world_digests,
                                         const LogCallback& log) const {
  const auto is_of_worlds = [&](const OutputVersion& version) {
    return std::ranges::contains(world_digests, version.world_digest);
  };
  if (std::ranges::none_of(versions_, is_of_worlds)) return;
  const OutputVersion* current = find_current_version();
  if (current == nullptr) current = &versions_.back();
  if (!is_of_worlds(*current)) return;
  if (current->files == get_files()) {
    // The rename comes first, so that a failure leaves no partial directory under this name.
    const AtomicFile temporary(path_);
    rename_path(path_, temporary.path());
    fs::remove_all(temporary.path());
    record_.write_versions(name_, {});
    return;
  }
  for (const auto& [key, hash] : get_files()) {
    if (!has_file(*current, key, hash)) continue;
    fs::path path = get_output_file(path_, key);
    fs::remove(path);
    // Also removes each directory that becomes empty.
    std::error_code not_empty;
    while (path != path_) {
      path = path.parent_path();
      if (!fs::remove(path, not_empty)) break;
    }
  }
  // Without its entry, an altered file would count as a user's and block the new directory.
  const bool has_altered_file =
      fs::is_directory(path_) &&
      std::ranges::any_of(list_output_keys(path_),
                          [&](const std::string& key) { return current->files.contains(key); });
  if (has_altered_file) rename_to_kept(log);
  record_.write_versions(name_, {});
}

void write_recorded_output(const RunDirectoryLock& lock, const std::string& name,
                           OutputVersion version, const std::function<void(const fs::path&)>& write,
                           const LogCallback& log,
                           const std::function<void(const RecordedOutput&)>& check_overwrite) {
  lock.check_owner();
  write_atomically(lock.directory().path / name, [&](const fs::path& temporary) {
    write(temporary);
    version.files = hash_output(temporary);
    const RecordedOutput output(lock.directory(), name);
    output.check_no_foreign_file_inside();
    const bool is_unchanged = output.get_files() == version.files;
    if (check_overwrite && !is_unchanged && !output.get_files().empty()) check_overwrite(output);
    output.prepare_replacement(version, lock, log);
    if (is_unchanged) fs::remove_all(temporary);  // leaves the output untouched
  });
}

void write_manifest(const RunDirectoryLock& lock, const Settings& settings,
                    const LogCallback& log) {
  const auto write = [&](const fs::path& temporary) {
    write_file(temporary, settings.to_manifest(PathStyle::absolute));
  };
  write_recorded_output(lock, manifest_filename, {}, write, log);
}

}  // namespace worldfarm::driver
