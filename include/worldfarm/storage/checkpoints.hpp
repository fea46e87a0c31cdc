// A run's checkpoints. Each is a numbered directory with one file per rank. Two slots are
// overwritten alternately, which survives a kill. Periodically one is synced to disk and retained,
// which survives a power failure.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "worldfarm/simulation/config.hpp"
#include "worldfarm/simulation/snapshot.hpp"
#include "worldfarm/storage/verification.hpp"

namespace worldfarm::storage {

/// Identifies the world that a checkpoint must belong to.
struct CheckpointIdentity {
  std::string text;
  int oldest_model_version = model_version;  ///< that generates the same world as this program
  bool accepts_older_model = false;          ///< set by --new-model
};

/// A checkpoint of a different world, a newer format, a newer model, or an older model that is not
/// accepted causes a UsageError. Entries of the directory that are not checkpoints are ignored.
class CheckpointStore {
 public:
  CheckpointStore(std::filesystem::path directory, const CheckpointIdentity& identity,
                  Communicator communicator);
  ~CheckpointStore();

  /// Returns the newest intact state, written by any number of ranks. On the root rank,
  /// `on_warning` is called for each invalid checkpoint. It changes no file: the first `save`
  /// renames the corrupt ones, and the next `sync` removes them. An I/O error is retried and then
  /// thrown. Call it once, before `save`. Collective.
  std::optional<SavedState> restore(const std::function<void(const std::string&)>& on_warning);

  /// Collective, although it rarely communicates. Between two saves the caller must reduce
  /// `has_failed()` over the ranks, which also guarantees that every rank has completed the first.
  void save(const StateSnapshot& snapshot);
  bool has_failed() const;
  /// Throws on every rank if a save has failed on any. Collective.
  void throw_if_failed() const;
  /// Whether the last save has not been synced yet. The same on every rank.
  bool needs_sync() const;
  /// Syncs the last save to disk, and retains it and the previously synced one. Collective.
  void sync();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Whether the file name of `path` is that of a checkpoint directory, intact or set aside.
bool is_checkpoint(const std::filesystem::path& path);
/// Returns the newest saved round of any model version, without reading the fields.
std::optional<int> find_saved_round(const std::filesystem::path& directory,
                                    const CheckpointIdentity& identity);

/// Checks every checksum of every checkpoint in `directory`, on one process, and changes nothing.
/// It does not report a checkpoint that was set aside, the slots of a run that holds the lock of
/// the parent directory, or a slot torn by a kill if an intact checkpoint exists.
VerificationReport verify_checkpoints(const std::filesystem::path& directory);

}  // namespace worldfarm::storage
