// A finished world together with its settings.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/settings/settings.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/storage/world_file.hpp"

namespace worldfarm::driver {

/// The name of the statistic that rates a world's start positions.
inline constexpr const char* fairness_statistic_name = "fairness";

/// storage::WorldMetadata with its manifest parsed.
struct WorldSummary {
  Settings settings;
  std::string digest;
  Statistics statistics;
  int round_count = 0;
  int model = model_version;
  Statistics timings{};  ///< ns per cell-round, by phase, of the run that finished the world

  storage::WorldMetadata to_metadata() const;
};

struct StoredWorld {
  WorldSummary summary;
  std::shared_ptr<const WorldView> view;
  std::optional<SavedState> state;  ///< a loaded scenario has none
  std::shared_ptr<const std::string>
      file_image{};  ///< the file's bytes, if it was opened from them
};

/// Opens a run directory, a world.h5 or a Freeciv scenario.
StoredWorld open_world(const std::filesystem::path& path);
StoredWorld open_world_file(const std::filesystem::path& file);
StoredWorld open_world_image(std::string bytes);
/// Loads any Freeciv scenario or saved game.
StoredWorld open_scenario(const std::filesystem::path& file);

/// Identifies a stored world without opening it.
struct WorldSource {
  std::filesystem::path path;
  /// Set if `path` is a seed library: opens the selected world of it.
  std::function<StoredWorld()> open_library_world{};

  bool is_library() const { return bool(open_library_world); }
  StoredWorld open() const { return is_library() ? open_library_world() : open_world(path); }
};

/// The identity that a checkpoint must have to belong to these resolved settings.
storage::CheckpointIdentity make_checkpoint_identity(const Settings& settings);

/// The digest and statistics of a finished world. Collective.
WorldSummary summarize_world(const World& world, const Settings& resolved, int round_count);
/// As `summarize_world`; on a single rank it adds the `fairness` of the start positions.
/// Collective.
WorldSummary summarize_with_fairness(const World& world, const Settings& resolved, int round_count);
/// The names of the statistics that `summarize_with_fairness` returns on a single rank, in order.
std::vector<std::string> get_summary_statistic_names();

}  // namespace worldfarm::driver
