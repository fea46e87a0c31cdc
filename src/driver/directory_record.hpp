// The record of a run or export directory: which run it holds, and the hash of each file that
// worldfarm wrote there. Nothing is skipped, replaced or deleted except by this record.
//
// It is the subdirectory `.worldfarm-record`, with `run.json` and one `outputs/NAME.json` per
// output, so that ranks record their outputs independently. Each file is replaced atomically.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/settings/settings.hpp"

namespace worldfarm::driver {

struct RunRecord {
  /// Stored with the names of input files but not their directories, since the record is hidden.
  Settings settings;
  bool is_finished = false;
  std::string checkpoint_interval{};  ///< `checkpoint.every`, if it was set explicitly
  /// Whether this unfinished run was started with `force`, which then holds for its later jobs.
  bool is_forced = false;
  /// The worlds whose outputs are removed once this run's world.h5 is on disk.
  std::vector<std::string> replaced_digests{};
};

/// Keyed by the path within a directory output. A single file has the key "".
using FileHashes = std::map<std::string, std::string>;

/// One content of an output, and what it was generated from.
struct OutputVersion {
  std::string world_digest{};
  std::string format_name{};    ///< empty for world.h5, the manifest and the time-lapse
  std::string settings_hash{};  ///< empty if unknown
  std::string program_hash{};   ///< identifies the build that wrote it
  FileHashes files{};

  /// False for a format's output that was found in a directory of 0.2.0: a user may have edited it.
  bool is_verified() const { return format_name.empty() || !settings_hash.empty(); }
};

/// I/O errors are thrown. A record file that is not valid counts as absent, which keeps every file.
class DirectoryRecord {
 public:
  /// `path` is that of the record itself, such as RunDirectory::record_path().
  explicit DirectoryRecord(std::filesystem::path path) : path_(std::move(path)) {}

  bool exists() const { return std::filesystem::exists(path_); }
  /// Creates the record if necessary, and removes the temporary files of killed writers.
  void prepare_for_writing() const;

  std::optional<RunRecord> read_run() const;
  void write_run(const RunRecord& run) const;

  std::vector<std::string> list_output_names() const;
  /// Oldest first. A new version is recorded before it is renamed into place, so the output may
  /// have the content of either of the last two.
  std::vector<OutputVersion> read_versions(const std::string& name) const;
  /// An empty list removes the entry.
  void write_versions(const std::string& name, const std::vector<OutputVersion>& versions) const;

  /// The record files that are not valid.
  std::vector<std::filesystem::path> find_invalid_files() const;

 private:
  std::filesystem::path get_entry_path(const std::string& name) const;

  std::filesystem::path path_;
};

/// XXH3, 128 bits, in hexadecimal.
std::string hash_text(std::string_view text);
std::string hash_file(const std::filesystem::path& file);

}  // namespace worldfarm::driver
