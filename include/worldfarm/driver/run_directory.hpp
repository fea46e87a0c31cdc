// A run directory: its layout, the run that it contains, and its lock.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "worldfarm/driver/callbacks.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/util/directory_lock.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {

inline constexpr const char *world_filename = "world.h5", *manifest_filename = "manifest.toml",
                            *time_lapse_filename = "time-lapse.gif";

struct RunDirectory {
  std::filesystem::path path;

  std::filesystem::path world_path() const { return path / world_filename; }
  std::filesystem::path manifest_path() const { return path / manifest_filename; }
  std::filesystem::path time_lapse_path() const { return path / time_lapse_filename; }
  std::filesystem::path record_path() const { return path / ".worldfarm-record"; }
  /// Exists from the start of a run until its last output is on disk.
  std::filesystem::path checkpoint_path() const { return path / "checkpoint"; }
  std::filesystem::path status_path() const { return checkpoint_path() / "status"; }
  std::filesystem::path frames_path() const { return checkpoint_path() / "frames"; }
};

/// The latest preview of a live run: a PNG file that is replaced by rename.
std::filesystem::path get_live_preview_path(const std::filesystem::path& directory);

/// A path as a shell argument that cannot be mistaken for a flag.
std::string quote_path_argument(const std::filesystem::path& path);

/// Returns NAME-DATE-TIME-SEED.
std::filesystem::path make_default_directory_name(const Settings& settings);

struct ExistingRun {
  Settings settings;
  bool has_world = false;  ///< whether world.h5 opens and is this run's
  /// Whether its last job wrote all outputs. world.h5 may have been removed since.
  bool is_finished = false;
  bool has_valid_manifest = false;  ///< whether manifest.toml describes this run
  /// Whether world.h5 is a world that this unfinished run was not told to replace.
  bool has_foreign_world = false;
};

/// Returns nullopt if the directory contains no run. Throws a UsageError if it contains an invalid
/// world.h5 and no unfinished run that would replace it. I/O errors are thrown too.
std::optional<ExistingRun> find_existing_run(const RunDirectory& directory);
/// As `find_existing_run`, but returns nullopt instead of throwing a UsageError.
std::optional<ExistingRun> find_valid_run(const RunDirectory& directory);
/// Throws a UsageError if manifest.toml has been edited so that it does not parse, or describes
/// another world than the unfinished `run`.
void check_manifest_matches(const RunDirectory& directory, const ExistingRun& run);

/// Whether the world keys are equal and the two model versions generate the same world from them.
bool is_same_world(const Settings& first, const Settings& second);
/// Throws a UsageError if the model version in `settings` generates a different world than this
/// program's.
void check_model_reproducible(const Settings& settings);
/// Throws a UsageError unless the directory is writable or can be created.
void check_directory_writable(const std::filesystem::path& directory);

/// Creates the directory and its record, and holds its lock on the root rank. Construction is
/// collective.
class RunDirectoryLock {
 public:
  RunDirectoryLock(const std::filesystem::path& directory, const Communicator& communicator,
                   const RunCallbacks& callbacks);

  const RunDirectory& directory() const { return directory_; }
  /// Throws if the directory is no longer this job's. Call it before each commit, on any rank.
  void check_owner() const { DirectoryLock::check_owner(directory_.path, token_); }

 private:
  RunDirectory directory_;
  std::optional<DirectoryLock> lock_;
  std::string token_;
};

}  // namespace worldfarm::driver
