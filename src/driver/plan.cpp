#include "worldfarm/driver/plan.hpp"

#include <format>
#include <functional>
#include <utility>

#include "directory_claim.hpp"
#include "flag_overrides.hpp"
#include "input_copies.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/settings/relief_import.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

/// Gives the plan the settings that a later job would read from `manifest`, plus the invocation
/// keys of `flags`. No output can then depend on which keys were given explicitly.
void load_plan_settings(RunPlan& plan, const std::string& manifest, const Settings& flags) {
  plan.settings = Settings::from_manifest(manifest, "the manifest");
  for (const Key& key : get_all_keys()) {
    if (key.scope == Scope::invocation && flags.is_explicit(key.name)) {
      plan.settings.set(key.name, flags.get_string(key.name));
    }
  }
  // The window is stored as `refine-window`, and must not crop the outputs a second time.
  plan.settings.unset("window");
  plan.options = parse_run_options(plan.settings);
}

bool has_own_checkpoint(const RunPlan& draft) {
  const RunDirectory directory{draft.directory};
  const std::optional<ExistingRun> run =
      draft.directory.empty() ? std::nullopt : find_valid_run(directory);
  return run && !run->has_world &&
         run->settings.compute_identity() == draft.settings.compute_identity() &&
         storage::find_saved_round(directory.checkpoint_path(),
                                   make_checkpoint_identity(run->settings));
}

/// The `checkpoint.every` of the plan's unfinished run, or empty if it had none.
std::string read_recorded_interval(const RunPlan& plan) {
  const std::optional<RunRecord> record =
      DirectoryRecord(RunDirectory{plan.directory}.record_path()).read_run();
  return record && is_same_world(record->settings, plan.settings) ? record->checkpoint_interval
                                                                  : "";
}

/// Selects the model version of a draft plan, and returns the manifest of its resolved settings.
std::string resolve_manifest(const RunPlan& draft, bool new_model) {
  Settings settings = draft.settings;
  if (settings.has_value("freeciv.source")) {
    throw UsageError(std::format(
        "this map was loaded from the scenario {}, so no run can generate it; use worldfarm export "
        "on that file",
        settings.get_string("freeciv.source")));
  }
  // A world that starts from a parent's state or from a checkpoint keeps that model version.
  if (!settings.is_explicit("model") ||
      (new_model && !draft.parent && !has_own_checkpoint(draft))) {
    settings.set("model", std::to_string(model_version));
  }
  return settings.resolved().to_manifest(PathStyle::absolute);
}

/// Checks the plan against its directory and its input files, and fills in `plan.messages`.
void validate_plan(RunPlan& plan, const std::optional<WorldSource>& source) {
  const Settings& settings = plan.settings;
  if (source) check_input_preserved(plan, source->path);
  const std::optional<ExistingRun> existing = check_directory_available(plan);
  if (!existing && settings.has_value("relief.file"))
    check_input_preserved(plan, settings.get_string("relief.file"));
  plan.has_world = existing && existing->has_world;
  if (plan.has_world) return;
  plan.has_checkpoint =
      existing && storage::find_saved_round(RunDirectory{plan.directory}.checkpoint_path(),
                                            make_checkpoint_identity(settings));
  if (plan.has_checkpoint || plan.parent) return;

  // The run starts from round 0.
  check_model_reproducible(settings);
  if (auto message = check_relief_file(settings)) plan.messages.push_back(std::move(*message));
}

/// Only the root rank drafts and validates the plan, since that may draw a seed and read the clock.
/// `source` is the stored world that the command names, if any. Collective.
RunPlan plan_on_root(const Communicator& communicator, const Settings& flags,
                     const std::optional<WorldSource>& source,
                     const std::function<RunPlan()>& make_draft) {
  RunPlan plan;
  std::string manifest, recorded_interval;
  run_on_root(communicator, [&] {
    plan = make_draft();
    manifest = resolve_manifest(plan, flags.get_bool("new-model"));
    load_plan_settings(plan, manifest, flags);
    if (plan.directory.empty()) plan.directory = make_default_directory_name(plan.settings);
    validate_plan(plan, source);
    recorded_interval = read_recorded_interval(plan);
  });
  manifest = communicator.broadcast(manifest);
  recorded_interval = communicator.broadcast(recorded_interval);
  if (!communicator.is_root()) load_plan_settings(plan, manifest, flags);
  if (!recorded_interval.empty() && !plan.options.is_checkpoint_interval_explicit) {
    plan.settings.set("checkpoint.every", recorded_interval);
    plan.options = parse_run_options(plan.settings);
  }
  plan.has_world = communicator.allreduce_or(plan.has_world);
  plan.has_checkpoint = communicator.allreduce_or(plan.has_checkpoint);
  plan.directory = communicator.broadcast(plan.directory);
  plan.parent = communicator.allreduce_or(plan.parent.has_value()) ? source : std::nullopt;
  return plan;
}

/// Throws a UsageError if the world has no simulation state to start from.
Settings read_parent_settings(const WorldSource& parent) {
  StoredWorld world = parent.open();
  if (!world.state) {
    throw UsageError(std::format(
        "{} was not simulated, so it has no state to start from; export its heights with "
        "--formats elevation and pass them to worldfarm run with --relief.file",
        parent.path.string()));
  }
  world.summary.settings.set("model", std::to_string(world.summary.model));
  return world.summary.settings;
}

}  // namespace

RunPlan plan_run(const Settings& settings, const fs::path& directory,
                 const Communicator& communicator) {
  return plan_on_root(communicator, settings, {}, [&] {
    RunPlan plan{settings, directory};
    std::optional<ExistingRun> existing;
    try {
      if (!directory.empty()) existing = find_existing_run({directory});
    } catch (const UsageError&) {
      return plan;  // check_directory_available reports the error, unless `force` is set
    }
    if (!existing) return plan;
    plan.settings = locate_moved_inputs({directory}, settings);
    if (!settings.is_explicit("seed"))
      plan.settings.set("seed", existing->settings.get_string("seed"));
    plan.settings = plan.settings.resolved();
    if (!settings.is_explicit("model") &&
        plan.settings.compute_identity() == existing->settings.compute_identity()) {
      plan.settings.set("model", std::to_string(get_model_version(existing->settings)));
    }
    return plan;
  });
}

RunPlan plan_resume(const fs::path& directory, const Settings& flags,
                    const Communicator& communicator) {
  return plan_on_root(communicator, flags, {}, [&] {
    const bool is_world_file = directory.filename() == "world.h5" && fs::is_regular_file(directory);
    const fs::path path = is_world_file ? fs::absolute(directory).parent_path() : directory;
    const std::optional<ExistingRun> existing = find_existing_run({path});
    if (!existing) {
      throw UsageError(std::format(
          "{} contains no run to resume: it has no manifest.toml or world.h5 written by worldfarm; "
          "check the path",
          path.string()));
    }
    check_manifest_matches({path}, *existing);
    return RunPlan{apply_flag_overrides(locate_moved_inputs({path}, existing->settings), flags),
                   path};
  });
}

RunPlan plan_continuation(const WorldSource& parent, const Settings& flags,
                          const fs::path& directory, const Communicator& communicator) {
  return plan_on_root(communicator, flags, parent, [&] {
    const Settings parent_settings = read_parent_settings(parent);
    RunPlan plan{apply_flag_overrides(parent_settings, flags, {"rounds"}), directory};
    const std::int64_t parent_round_count = parent_settings.get_integer("rounds");
    if (plan.settings.get_integer("rounds") <= parent_round_count) {
      throw UsageError(
          std::format("{} has completed {} rounds, and --rounds is the new total; increase it",
                      parent.path.string(), parent_round_count));
    }
    // A refined world does not store its state at the base size.
    if (!is_refined(parent_settings) && is_reproducible(parent_settings)) plan.parent = parent;
    return plan;
  });
}

RunPlan plan_refinement(const WorldSource& parent, const Settings& flags, const fs::path& directory,
                        const Communicator& communicator) {
  return plan_on_root(communicator, flags, parent, [&] {
    if (!flags.is_explicit("size")) throw UsageError("refine needs the new size; add --size WxH");
    const Settings parent_settings = read_parent_settings(parent);
    const Size parent_size = parent_settings.get_size("size");
    const bool has_window = flags.is_explicit("window");
    RunPlan plan{apply_flag_overrides(parent_settings, flags, {"size"}), directory, parent};
    if (is_reproducible(parent_settings)) plan.settings.unset("model");
    if (!has_window && flags.get_size("size").cell_count() <= parent_size.cell_count()) {
      throw UsageError(std::format("{} is already {}; specify a larger --size",
                                   parent.path.string(), format_size(parent_size)));
    }
    if (parent_settings.has_value("refine-window")) {
      if (has_window) {
        throw UsageError(
            std::format("{} is itself a window; apply --window to the full world instead",
                        parent.path.string()));
      }
      // The refinement stages of a window start from the full world, which is generated again.
      plan.parent.reset();
      return plan;
    }
    if (is_refined(parent_settings)) {
      std::vector<std::string> via = parent_settings.get_list("via");
      via.push_back(format_size(parent_size));
      plan.settings.set("via", format_list(via));
    }
    if (has_window) plan.settings.set("refine-window", flags.get_string("window"));
    return plan;
  });
}

void save_plan(const RunPlan& plan) {
  if (!is_directory_available_unforced(plan)) return;
  const RunDirectoryLock lock(plan.directory, {}, {});
  claim_directory(plan, lock, {});
}

}  // namespace worldfarm::driver
