#include "submission.hpp"

#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "batch_job.hpp"
#include "command.hpp"
#include "console.hpp"
#include "farm_request.hpp"
#include "run_plan.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/settings/slurm_options.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {
namespace {
namespace fs = std::filesystem;

void append_flag(std::vector<std::string>& args, const std::string& name,
                 const std::string& value) {
  if (value.starts_with('-')) {
    args.push_back(std::format("--{}={}", name, value));
  } else {
    args.insert(args.end(), {"--" + name, value});
  }
}

enum class KeySelection { all, invocation_only };

/// Appends the explicitly set keys, except `slurm.*`, as flags.
void append_settings(std::vector<std::string>& args, const Settings& settings,
                     KeySelection selection) {
  for (const Key& key : get_all_keys()) {
    const bool is_selected = selection == KeySelection::all || key.scope == Scope::invocation;
    if (is_selected && settings.is_explicit(key.name) && !is_slurm_key(key))
      append_flag(args, key.name, settings.get_string(key.name));
  }
}

/// Appends the wrapped command's options, with `output_directory`, if not empty, as `--out`.
void append_options(std::vector<std::string>& args, const Arguments& arguments,
                    const fs::path& output_directory) {
  for (const auto& [name, values] : arguments.options) {
    if (name == "out" || name == "dry-run" || name == "site") continue;
    for (const std::string& value : values) append_flag(args, name, value);
  }
  if (!output_directory.empty()) append_flag(args, "out", output_directory);
}

/// A submission without job arguments or resources. `settings` override those of `--site`.
slurm::Submission make_base_submission(const std::string& command_name, const Arguments& arguments,
                                       const Settings& settings, const fs::path& directory) {
  slurm::Submission submission{command_name, {}, {}, {}, directory, get_executable_path()};
  if (arguments.has_option("site")) {
    const Settings site = Settings::from_file(arguments.get_value("site"));
    for (const Key& key : get_slurm_keys()) {
      if (site.is_explicit(key.name)) submission.settings.set(key.name, site.get_string(key.name));
    }
  }
  submission.settings.merge(settings);
  return submission;
}

/// A dry run on a machine without Slurm gets an assumed partition.
slurm::Partition query_partition(const Arguments& arguments, const Settings& settings) {
  if (auto partition =
          slurm::find_partition(slurm::select_partition_name(parse_slurm_options(settings))))
    return *partition;
  if (!arguments.has_option("dry-run"))
    throw std::runtime_error("sinfo failed; submit from a login node of a Slurm cluster");
  log_to_stderr("sinfo failed, so the job is sized for nodes of 32 CPUs and 128 GB.");
  return {.name = "(assumed)",
          .node_count = 64,
          .cpus_per_node = 32,
          .memory_mb = 128000,
          .max_time_s = 86400};
}

/// The filename is a content hash, so a later submission cannot change a queued job's manifest.
fs::path make_job_manifest_path(const fs::path& directory, const std::string& manifest) {
  return fs::absolute(directory) /
         std::format("job-{:08x}.toml", std::uint32_t(std::hash<std::string>{}(manifest)));
}

/// `run`, `resume` or `refine`.
PreparedSubmission prepare_world_job(const std::string& command_name, const Arguments& arguments) {
  const driver::RunPlan plan = make_run_plan(command_name, arguments, {});
  slurm::Submission job =
      make_base_submission(command_name, arguments, plan.settings, plan.directory);
  job.resources = slurm::size_world_job(
      job.settings, query_partition(arguments, job.settings),
      driver::probe_checkpoint_file_system(plan.settings, plan.directory, log_to_stderr));
  std::string manifest;
  fs::path manifest_path;
  if (command_name == "run") {
    // Under --force, manifest.toml describes the old world until the job replaces it.
    manifest = plan.settings.to_manifest(PathStyle::absolute);
    manifest_path = make_job_manifest_path(plan.directory, manifest);
    job.arguments = {manifest_path};
    append_settings(job.arguments, plan.settings, KeySelection::invocation_only);
  } else {
    job.arguments = {fs::absolute(arguments.positionals.front())};
    append_settings(job.arguments, arguments.flags, KeySelection::all);
  }
  const bool is_in_place = command_name == "resume" && !arguments.has_option("out");
  append_options(job.arguments, arguments, is_in_place ? fs::path() : plan.directory);
  return {job, is_in_place ? std::nullopt : std::optional(plan), manifest_path, manifest};
}

PreparedSubmission prepare_export_job(const Arguments& arguments) {
  const auto [source, flags] = parse_source_arguments(arguments);
  const driver::StoredWorld world = source.open();
  Settings settings = world.summary.settings;
  settings.merge(flags);
  slurm::Submission job =
      make_base_submission("export", arguments, settings, get_job_directory("export", arguments));
  job.resources = slurm::size_export_job(job.settings, world.view->grid(),
                                         query_partition(arguments, job.settings));
  job.arguments = {fs::absolute(arguments.positionals.front())};
  append_settings(job.arguments, arguments.flags, KeySelection::all);
  append_options(job.arguments, arguments, job.directory);
  return {job};
}

PreparedSubmission prepare_farm_job(const Arguments& arguments) {
  if (arguments.has_option("share"))
    throw UsageError("submit assigns --share to each array task; set --slurm.tasks instead");
  const Settings settings = load_manifest_with_flags(arguments);
  const farm::FarmRequest request = make_farm_request(arguments, settings);
  const farm::FarmEstimate estimate = farm::estimate_farm(request);
  farm::check_disk_space(estimate, request.library);
  slurm::Submission job =
      make_base_submission("farm", arguments, settings, get_job_directory("farm", arguments));
  Settings last_variant = job.settings;
  for (const auto& [key, values] : request.settings.sweep) last_variant.set(key, values.back());
  job.resources =
      slurm::size_farm_job(last_variant.resolved(), estimate.core_seconds, estimate.ranks_per_world,
                           query_partition(arguments, job.settings));
  const std::string manifest = settings.to_explicit_manifest();
  const fs::path manifest_path = make_job_manifest_path(job.directory, manifest);
  job.arguments = {manifest_path};
  append_options(job.arguments, arguments, job.directory);
  return {job, std::nullopt, manifest_path, manifest};
}

}  // namespace

PreparedSubmission prepare_submission(const std::string& command_name, const Arguments& arguments) {
  if (command_name == "farm") return prepare_farm_job(arguments);
  if (command_name == "export") return prepare_export_job(arguments);
  return prepare_world_job(command_name, arguments);
}

}  // namespace worldfarm::cli
