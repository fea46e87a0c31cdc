// One output of a directory, compared with and changed through the directory's record.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "directory_record.hpp"
#include "worldfarm/driver/run_directory.hpp"

namespace worldfarm::driver {

using LogCallback = std::function<void(const std::string& line)>;

enum class OutputState {
  absent,
  intact,   ///< it equals a recorded version
  altered,  ///< worldfarm wrote these names, but a file differs or is missing
  foreign,  ///< it is, or contains, a file that is not in the record
};

/// Hashes a file, or every file under a directory. Anything but a regular file has an empty hash.
FileHashes hash_output(const std::filesystem::path& path);
/// The path of the file that has this key in the output's FileHashes.
std::filesystem::path get_output_file(const std::filesystem::path& output, const std::string& key);

/// The output is hashed once, when its content is first needed.
class RecordedOutput {
 public:
  RecordedOutput(const RunDirectory& directory, const std::string& name);

  const std::filesystem::path& path() const { return path_; }
  OutputState compute_state() const;
  const FileHashes& get_files() const;
  const std::vector<OutputVersion>& versions() const { return versions_; }
  /// The version that the output equals, or null unless it is intact.
  const OutputVersion* find_current_version() const;

  /// Throws a UsageError if this is a directory that contains a file that worldfarm did not write.
  void check_no_foreign_file_inside() const;

  /// Records `version`, whose `files` are set, and so lets the caller rename the new content over
  /// the output. Existing content that the record does not cover is first renamed to NAME.kept.
  void prepare_replacement(const OutputVersion& version, const RunDirectoryLock& lock,
                           const LogCallback& log) const;

  /// If a version is of one of these worlds, removes its unaltered files and the record's entry.
  /// A directory that still has an altered file is renamed to NAME.kept.
  void remove_if_of_worlds(const std::vector<std::string>& world_digests,
                           const LogCallback& log) const;

 private:
  std::optional<std::string> find_unrecorded_key() const;
  bool has_unrecorded_content() const;
  void rename_to_kept(const LogCallback& log) const;

  DirectoryRecord record_;
  std::string name_;
  std::filesystem::path path_;
  std::vector<OutputVersion> versions_;
  mutable std::optional<FileHashes> files_;
};

/// Atomically and durably writes the output `name` through `write`, and records it as `version`.
/// If it exists with other content, `check_overwrite` is called first, and may throw.
void write_recorded_output(const RunDirectoryLock& lock, const std::string& name,
                           OutputVersion version,
                           const std::function<void(const std::filesystem::path& temporary)>& write,
                           const LogCallback& log,
                           const std::function<void(const RecordedOutput&)>& check_overwrite = {});

/// Writes manifest.toml as a recorded output.
void write_manifest(const RunDirectoryLock& lock, const Settings& settings, const LogCallback& log);

}  // namespace worldfarm::driver
