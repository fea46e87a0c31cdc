// worldfarm submit
#include <format>
#include <print>
#include <string>
#include <vector>

#include "batch_job.hpp"
#include "command.hpp"
#include "help.hpp"
#include "submission.hpp"
#include "submission_staging.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {
namespace {

void print_job_summary(const slurm::SubmittedJob& job, const slurm::Submission& submission) {
  const slurm::Resources& resources = submission.resources;
  const bool is_array = resources.array_task_count > 0;
  std::println("Submitted job {}", job.id);
  std::println("  {}nodes: {}, ranks per node: {}, CPUs per rank: {}, time per allocation: {}",
               is_array ? std::format("tasks: {}, ", resources.array_task_count) : "",
               resources.node_count, resources.ranks_per_node, resources.cpus_per_rank,
               driver::format_approximate_duration(resources.time_limit_s));
  if (const auto reason = slurm::query_pending_reason(job))
    std::println("It is pending: {}\n  {}", *reason, slurm::get_pending_hint(*reason, job.id));
  std::println("Monitor it with:\n  squeue -j {}", job.id);
  if (!job.log.empty()) std::println("  tail -F {}", quote_for_shell(job.log.string()));
  if (submission.command != "export") {
    std::println("  worldfarm {} {}", is_array ? "find" : "info",
                 quote_for_shell(submission.directory.string()));
  }
  std::println("Cancel it with:\n  scancel {}", job.id);
}

/// The named command, with the options of `submit` instead of its own dry-run options.
Command make_wrapped_command(const std::string& name) {
  Command command = get_batch_command(name);
  std::erase_if(command.options, [](const Option& option) {
    return option.name == "dry-run" || option.name == "ranks";
  });
  command.options.append_range(get_command("submit").options);
  return command;
}

int execute_submit(const Arguments& outer_arguments, const Communicator& communicator) {
  if (communicator.size() > 1)
    throw UsageError("submit only queues a job; start it without mpirun or srun");
  if (!outer_arguments.options.empty() || !outer_arguments.flags.to_explicit_manifest().empty())
    throw UsageError("the command must precede all options: worldfarm submit run ... --dry-run");
  const std::vector<std::string>& command_line = outer_arguments.positionals;
  const Command command = make_wrapped_command(command_line.front());
  const Arguments arguments =
      parse_arguments(command, {command_line.begin() + 1, command_line.end()});
  if (arguments.has_option("help")) {
    std::print("{}", format_command_help(get_command("submit")));
    return exit_done;
  }
  const PreparedSubmission prepared = prepare_submission(command.name, arguments);
  // Rendered even for a real submission, so that an error precedes any write.
  const std::string script = slurm::render_job_script(prepared.submission);
  if (arguments.has_option("dry-run")) {
    std::print("{}", script);
    return exit_done;
  }
  print_job_summary(stage_and_submit(prepared), prepared.submission);
  return exit_done;
}

}  // namespace

Command make_submit_command() {
  return {.name = "submit",
          .usage = "COMMAND ARGUMENTS... [--site MANIFEST] [--dry-run]",
          .summary = "Queue a run, resume, refine, export or farm on Slurm",
          .min_positional_count = 1,
          .max_positional_count = 2,
          .options = {{"site", "MANIFEST", "Read the [slurm] table from this file"},
                      {"dry-run", "", "Print the job script instead of submitting it"}},
          .key_filter = is_slurm_key,
          .execute = execute_submit,
          .wraps_command = true};
}

}  // namespace worldfarm::cli
