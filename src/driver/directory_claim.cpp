#include "directory_claim.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <format>
#include <string>
#include <vector>

#include "checkpoint_directory.hpp"
#include "input_copies.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/formats/formats.hpp"
#include "worldfarm/settings/relief_import.hpp"
#include "worldfarm/storage/checkpoints.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

std::string describe_first_difference(const Settings& existing, const Settings& requested) {
  for (const Key& key : get_all_keys()) {
    if (key.scope != Scope::world || key.type == ValueType::path) continue;
    const std::string existing_value = existing.get_string(key.name);
    const std::string requested_value = requested.get_string(key.name);
    if (existing_value == requested_value) continue;
    return std::format("its {} is {}, not {}", key.name,
                       existing_value.empty() ? "unset" : existing_value,
                       requested_value.empty() ? "unset" : requested_value);
  }
  return std::format("its model is {}, not {}", get_model_version(existing),
                     get_model_version(requested));
}

/// Job scripts, logs and hidden files may be in a directory before its run starts.
bool is_ignorable_file(const fs::path& file) {
  constexpr std::array extensions{".log", ".out", ".err", ".sbatch", ".sh"};
  const std::string name = file.filename();
  const bool is_job_manifest = name.starts_with("job-") && name.ends_with(".toml");
  return name.starts_with('.') || name == "lost+found" || is_job_manifest ||
         std::ranges::contains(extensions, file.extension());
}

void check_directory_empty(const RunDirectory& directory) {
  if (!fs::exists(directory.path)) return;
  for (const auto& entry : fs::directory_iterator(directory.path)) {
    const bool is_unused_checkpoint_link = entry.path() == directory.checkpoint_path() &&
                                           entry.is_symlink() &&
                                           (!entry.exists() || fs::is_empty(entry.path()));
    if (is_ignorable_file(entry.path()) || is_unused_checkpoint_link) continue;
    throw UsageError(std::format(
        "{} contains {}, which is not part of this world; choose an empty directory with --out, or "
        "add --force to write there anyway",
        directory.path.string(), entry.path().filename().string()));
  }
}

/// The output path of every writable format, whether or not it is requested or exists.
std::vector<fs::path> list_possible_outputs(const RunDirectory& directory,
                                            const formats::ExportOptions& export_options) {
  std::vector<fs::path> paths;
  for (const formats::Format& format : formats::get_writable_formats())
    paths.push_back(directory.path / format.get_filename(export_options));
  return paths;
}

bool has_any_output(const RunDirectory& directory, const Settings& settings) {
  return fs::exists(directory.world_path()) || fs::exists(directory.time_lapse_path()) ||
         std::ranges::any_of(list_possible_outputs(directory, settings),
                             [](const fs::path& path) { return fs::exists(path); });
}

/// False for a missing file, and for one in a directory that this user may not search.
bool is_reachable(const fs::path& path) try {
  return path_exists(path);
} catch (const FileError& error) {
  if (error.error_number != EACCES) throw;
  return false;
}

/// Whether the existing `path` is `ancestor` or lies inside it, after following symbolic links.
bool is_within(const fs::path& path, const fs::path& ancestor) {
  if (!path_exists(ancestor)) return false;
  for (fs::path current = fs::canonical(path); current.has_relative_path();
       current = current.parent_path()) {
    if (fs::equivalent(current, ancestor)) return true;
  }
  return false;
}

void check_requested_directories_replaceable(const RunPlan& plan) {
  const formats::ExportOptions export_options = plan.settings;
  for (const std::string& format_name : plan.options.format_names) {
    const std::string name = formats::format_named(format_name).get_filename(export_options);
    if (fs::is_directory(plan.directory / name))
      RecordedOutput({plan.directory}, name).check_no_foreign_file_inside();
  }
}

/// Without a valid manifest or record, a run is still recognized by its checkpoints.
std::optional<ExistingRun> find_run_or_checkpoint(const RunPlan& plan) {
  const RunDirectory directory{plan.directory};
  if (std::optional<ExistingRun> run = find_valid_run(directory)) return run;
  if (storage::find_saved_round(directory.checkpoint_path(),
                                make_checkpoint_identity(plan.settings)))
    return ExistingRun{plan.settings};
  return find_existing_run(directory);  // throws the error, if there is one
}

fs::path get_damaged_world_path(const RunDirectory& directory) {
  return directory.record_path() / "previous-world.h5";
}

/// Moves world.h5 out of the way, until the run finishes, if it fails a checksum.
void set_aside_damaged_world(const RunPlan& plan, const LogCallback& log) {
  const RunDirectory directory{plan.directory};
  const storage::VerificationReport report = storage::verify_world_file(directory.world_path());
  for (const storage::VerificationProblem& problem : report.problems) {
    if (problem.is_io_error)
      throw std::runtime_error(std::format("{} {}", problem.path.string(), problem.description));
  }
  if (report.problems.empty()) return;
  // A damaged world is still better than none, if it cannot be generated again.
  check_model_reproducible(plan.settings);
  check_relief_file(plan.settings);
  rename_path(directory.world_path(), get_damaged_world_path(directory));
  if (log)
    log(std::format("{} {}; generating the world again.", directory.world_path().string(),
                    report.problems.front().description));
}

/// Writes the plan's manifest, unless the file already has its settings.
void update_manifest(const RunPlan& plan, const RunDirectoryLock& lock, const LogCallback& log) {
  const std::optional<ExistingRun> run = find_valid_run(lock.directory());
  const bool is_current = run && run->has_valid_manifest &&
                          run->settings.to_manifest(PathStyle::absolute) ==
                              plan.settings.to_manifest(PathStyle::absolute);
  if (!is_current) write_manifest(lock, plan.settings, log);
}

/// The record of the plan's run, which inherits what an unfinished `previous` run has yet to do.
RunRecord make_run_record(const RunPlan& plan, const std::optional<RunRecord>& previous,
                          const DirectoryRecord& record) {
  RunRecord run{.settings = plan.settings, .is_forced = plan.options.force};
  if (plan.options.is_checkpoint_interval_explicit)
    run.checkpoint_interval = format_checkpoint_interval(plan.options.checkpoint_interval);
  if (previous) {
    run.is_forced = run.is_forced || previous->is_forced;
    run.replaced_digests = previous->replaced_digests;
  }
  const std::vector<OutputVersion> worlds = record.read_versions(world_filename);
  if (plan.options.force && !worlds.empty() &&
      !std::ranges::contains(run.replaced_digests, worlds.back().world_digest)) {
    run.replaced_digests.push_back(worlds.back().world_digest);
  }
  return run;
}

}  // namespace

std::optional<ExistingRun> check_directory_available(const RunPlan& plan) {
  check_directory_writable(plan.directory);
  const RunDirectory directory{plan.directory};
  const bool force = plan.options.force;
  std::optional<ExistingRun> existing;
  try {
    existing = find_run_or_checkpoint(plan);
    if (!existing) check_directory_empty(directory);
  } catch (const UsageError&) {
    if (!force) throw;
  }
  check_checkpoint_directory_owned(directory);
  // A directory of 0.2.0 is checked when it is claimed, and so has its record.
  if (force && fs::exists(directory.record_path())) check_requested_directories_replaceable(plan);
  if (existing && existing->has_foreign_world && !force) {
    throw UsageError(
        std::format("{} is another world than the unfinished run in {}; move it elsewhere",
                    directory.world_path().string(), plan.directory.string()));
  }
  if (!existing || is_same_world(existing->settings, plan.settings)) return existing;

  const bool can_restart_with_new_model =
      plan.options.new_model &&
      existing->settings.compute_identity() == plan.settings.compute_identity() &&
      !has_any_output(directory, existing->settings);
  if (force || can_restart_with_new_model) return std::nullopt;
  throw UsageError(std::format(
      "{} contains another world: {}; choose another directory with --out, or add --force to "
      "replace it",
      plan.directory.string(), describe_first_difference(existing->settings, plan.settings)));
}

bool is_directory_available_unforced(RunPlan plan) try {
  plan.options.force = false;
  check_directory_available(plan);
  return true;
} catch (const UsageError&) {
  return false;
}

void check_input_preserved(const RunPlan& plan, const fs::path& input) {
  if (!is_reachable(input) || !path_exists(plan.directory)) return;
  const RunDirectory directory{plan.directory};
  std::vector<fs::path> outputs = list_possible_outputs(directory, plan.settings);
  // The existing run's outputs are removed too, and their names depend on its settings.
  if (const std::optional<ExistingRun> existing = find_valid_run(directory))
    outputs.append_range(list_possible_outputs(directory, existing->settings));
  for (const std::string& name : DirectoryRecord(directory.record_path()).list_output_names())
    outputs.push_back(directory.path / name);
  outputs.push_back(directory.world_path());
  if (fs::equivalent(directory.path, input) ||
      std::ranges::any_of(outputs,
                          [&](const fs::path& output) { return is_within(input, output); })) {
    throw UsageError(std::format(
        "the new world would overwrite its own input {}; choose another directory with --out",
        input.string()));
  }
}

bool claim_directory(const RunPlan& plan, const RunDirectoryLock& lock, const LogCallback& log) {
  const RunDirectory& directory = lock.directory();
  const DirectoryRecord record(directory.record_path());
  const std::optional<ExistingRun> existing = check_directory_available(plan);
  const std::optional<RunRecord> previous = record.read_run();
  const std::string identity = plan.settings.compute_identity();
  const std::string previous_identity = previous   ? previous->settings.compute_identity()
                                        : existing ? identity
                                                   : "";
  if (existing && existing->has_world && plan.options.force) set_aside_damaged_world(plan, log);
  if (existing && existing->has_world && existing->is_finished &&
      fs::exists(directory.world_path()))
    return true;

  if (previous_identity != identity) set_aside_checkpoints(directory, previous_identity);
  record.write_run(make_run_record(plan, previous, record));
  update_manifest(plan, lock, log);
  prepare_checkpoint_directory(directory, identity);
  store_input_copies(directory, plan.settings);
  // world.h5 may also be the world that an abandoned run was to replace.
  const std::optional<ExistingRun> claimed = find_existing_run(directory);
  return claimed && claimed->has_world;
}

void remove_replaced_outputs(const RunDirectoryLock& lock, const LogCallback& log) {
  const RunDirectory& directory = lock.directory();
  const DirectoryRecord record(directory.record_path());
  std::optional<RunRecord> run = record.read_run();
  if (!run || run->replaced_digests.empty()) return;
  lock.check_owner();
  std::erase(run->replaced_digests, open_world_file(directory.world_path()).summary.digest);
  for (const std::string& name : record.list_output_names()) {
    if (name != world_filename)
      RecordedOutput(directory, name).remove_if_of_worlds(run->replaced_digests, log);
  }
  run->replaced_digests.clear();
  record.write_run(*run);
}

void finish_run_directory(const RunPlan& plan, const RunDirectoryLock& lock,
                          const LogCallback& log) {
  const RunDirectory& directory = lock.directory();
  update_manifest(plan, lock, log);
  lock.check_owner();
  clear_checkpoint_directory(directory);
  fs::remove(get_damaged_world_path(directory));
  store_input_copies(directory, plan.settings);
  remove_unused_input_copies(directory, plan.settings);
  DirectoryRecord(directory.record_path())
      .write_run({.settings = plan.settings, .is_finished = true});
}

}  // namespace worldfarm::driver
