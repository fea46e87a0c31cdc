// world.h5: the layers, their overviews, the manifest and the simulation's last state.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "worldfarm/classify/statistics.hpp"
#include "worldfarm/simulation/config.hpp"
#include "worldfarm/simulation/snapshot.hpp"
#include "worldfarm/storage/verification.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::storage {

/// The attributes of a finished world.
struct WorldMetadata {
  std::string manifest;  ///< TOML, stored verbatim
  std::string digest;
  Statistics statistics;
  int round_count = 0;
  int model = model_version;
  Statistics timings{};  ///< ns per cell-round, by phase, of the run that finished the world
};

struct WorldFile {
  WorldMetadata metadata;
  std::shared_ptr<const WorldView> view;
  std::optional<SavedState> state;  ///< absent for a loaded scenario
  std::shared_ptr<const std::string>
      file_image{};  ///< the file's bytes, if it was opened from memory
};

/// Called on the root rank with the complete, synced temporary file, just before it is renamed. If
/// it throws, the target is unchanged.
using CommitCallback = std::function<void(const std::filesystem::path& temporary)>;

/// Writes `file` atomically, starting again after a transient I/O error. A persistent one is thrown
/// on every rank as a FileError that names `file`. Collective.
void write_world(const std::filesystem::path& file, const World& world,
                 const StateSnapshot& snapshot, const WorldMetadata& metadata,
                 const CommitCallback& before_commit = {});
/// Reads every byte of every dataset in bounded memory, on one process. It reports problems, also
/// I/O errors, instead of throwing.
VerificationReport verify_world_file(const std::filesystem::path& file);
/// Throws a FileError if the file is unreadable, and a UsageError if it is missing or invalid.
WorldFile open_world_file(const std::filesystem::path& file);

/// Returns the file image of a world that was generated on one rank. Thread-safe.
std::string serialize_world(const World& world, const StateSnapshot& snapshot,
                            const WorldMetadata& metadata);
WorldFile open_world_image(std::string bytes);

}  // namespace worldfarm::storage
