#include "worldfarm/driver/stored_world.hpp"

#include <format>
#include <utility>

#include "input_copies.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

/// `path` is empty for a world that has no file of its own.
StoredWorld make_stored_world(storage::WorldFile file, const fs::path& path) {
  const std::string origin =
      "the manifest in " + (path.empty() ? "the stored world" : path.string());
  const storage::WorldMetadata& metadata = file.metadata;
  return {{Settings::from_embedded_manifest(metadata.manifest, origin, path), metadata.digest,
           metadata.statistics, metadata.round_count, metadata.model, metadata.timings},
          std::move(file.view),
          std::move(file.state),
          std::move(file.file_image)};
}

}  // namespace

storage::WorldMetadata WorldSummary::to_metadata() const {
  return {settings.to_manifest(), digest, statistics, round_count, model, timings};
}

StoredWorld open_world_file(const fs::path& file) {
  return make_stored_world(storage::open_world_file(file), file);
}

StoredWorld open_world_image(std::string bytes) {
  return make_stored_world(storage::open_world_image(std::move(bytes)), {});
}

storage::CheckpointIdentity make_checkpoint_identity(const Settings& settings) {
  return {settings.compute_identity(), get_oldest_equivalent_model(settings)};
}

WorldSummary summarize_world(const World& world, const Settings& resolved, int round_count) {
  return {resolved, digest(world), classify::compute_statistics(world), round_count,
          get_model_version(resolved)};
}

WorldSummary summarize_with_fairness(const World& world, const Settings& resolved,
                                     int round_count) {
  WorldSummary summary = summarize_world(world, resolved, round_count);
  if (world.domain.communicator().size() == 1) {
    summary.statistics.emplace_back(
        fairness_statistic_name,
        formats::compute_start_positions(MemoryView(world), resolved).fairness);
  }
  return summary;
}

std::vector<std::string> get_summary_statistic_names() {
  std::vector<std::string> names = classify::get_statistic_names();
  names.emplace_back(fairness_statistic_name);
  return names;
}

StoredWorld open_world(const fs::path& path) {
  if (!fs::exists(path)) {
    throw UsageError(std::format("{} does not exist; check the path", path.string()));
  }
  if (!fs::is_directory(path)) {
    return formats::is_scenario(path) ? open_scenario(path) : open_world_file(path);
  }
  const std::optional<ExistingRun> existing = find_existing_run({path});
  if (!existing) {
    throw UsageError(
        std::format("{} contains no world: it has no world.h5; check the path", path.string()));
  }
  if (!existing->has_world) {
    const fs::path file = RunDirectory{path}.world_path();
    throw UsageError(
        std::format("the world in {} is not finished; first run worldfarm resume {}{}",
                    path.string(), quote_for_shell(path.string()),
                    fs::exists(file) ? ", or name the earlier world as " + file.string() : ""));
  }
  StoredWorld world = open_world_file(RunDirectory{path}.world_path());
  world.summary.settings = locate_moved_inputs({path}, existing->settings);
  return world;
}

}  // namespace worldfarm::driver
