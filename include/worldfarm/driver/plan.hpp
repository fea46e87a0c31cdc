// Planning a run: resolving its settings and validating them against its directory.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm::driver {

struct RunPlan {
  Settings settings;  ///< resolved, including the invocation keys
  std::filesystem::path directory;
  /// The world whose final state the simulation starts from, instead of from round 0.
  std::optional<WorldSource> parent{};
  RunOptions options{};                 ///< parsed from `settings`
  std::vector<std::string> messages{};  ///< to log at the start; set only on the root rank
  /// Whether the directory already has this world, or a checkpoint of it.
  bool has_world = false, has_checkpoint = false;
};

// Planning writes nothing to disk, so it also serves `--dry-run` and `submit`. An empty `directory`
// selects the default name. The functions are collective: every rank gets the same plan or error.

/// `settings` is unresolved. If it has no seed, that of the run in `directory` is used.
RunPlan plan_run(const Settings& settings, const std::filesystem::path& directory,
                 const Communicator& communicator = {});
/// Uses the settings stored in `directory`. `flags` may override any but the world keys.
RunPlan plan_resume(const std::filesystem::path& directory, const Settings& flags,
                    const Communicator& communicator = {});
/// For `resume --rounds N --out NEW`. `flags` sets `rounds` to the new total.
RunPlan plan_continuation(const WorldSource& parent, const Settings& flags,
                          const std::filesystem::path& directory,
                          const Communicator& communicator = {});
/// `flags` sets `size`, and optionally `window`.
RunPlan plan_refinement(const WorldSource& parent, const Settings& flags,
                        const std::filesystem::path& directory,
                        const Communicator& communicator = {});

/// Creates the plan's directory and writes its manifest, so that `resume` can execute the run. It
/// writes nothing if the directory holds anything that only `force` may replace.
void save_plan(const RunPlan& plan);

}  // namespace worldfarm::driver
