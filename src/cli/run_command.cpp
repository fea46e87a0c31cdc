// worldfarm run, resume and refine: the commands that simulate one world in a run directory.
#include <cstdio>
#include <format>
#include <optional>
#include <print>
#include <string>
#include <string_view>

#include "command.hpp"
#include "console.hpp"
#include "run_plan.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::cli {
namespace {

constexpr double max_dry_run_rank_count = 1e6;

/// `--dry-run`. `assumed_rank_count` replaces the communicator's size. Collective.
void print_run_estimate(const driver::RunPlan& plan, std::optional<std::int64_t> assumed_rank_count,
                        const Communicator& communicator) {
  const bool is_single_node = communicator.split_by_node().size() == communicator.size();
  if (!communicator.is_root()) return;
  const Settings& settings = plan.settings;
  const int rank_count = int(assumed_rank_count.value_or(communicator.size()));
  const int default_thread_count = rank_count == 1 ? get_thread_count() : 1;
  const int thread_count =
      settings.has_value("threads") ? int(settings.get_integer("threads")) : default_thread_count;
  const driver::RunEstimate estimate = driver::estimate_run(
      settings, rank_count, thread_count,
      driver::probe_checkpoint_file_system(settings, plan.directory, log_to_stderr));
  const std::string text = driver::format_estimate(estimate, settings);
  std::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
  std::fflush(stdout);
  try {
    driver::check_resource_limits(estimate, settings,
                                  is_single_node && !assumed_rank_count ? rank_count : 1);
  } catch (const UsageError& error) {
    // Only a warning, because the run may be intended for another machine.
    log_to_stderr(std::format("On this machine the run would be rejected: {}", error.what()));
  }
}

int execute_simulation(std::string_view command_name, const Arguments& arguments,
                       const Communicator& communicator) {
  const bool is_dry_run = arguments.has_option("dry-run");
  if (arguments.has_option("ranks") && !is_dry_run)
    throw UsageError("--ranks requires --dry-run; to start ranks, use mpirun -n N worldfarm ...");
  const auto assumed_rank_count = arguments.get_integer("ranks", 1, max_dry_run_rank_count);
  const driver::RunPlan plan = make_run_plan(command_name, arguments, communicator);
  if (is_dry_run) {
    print_run_estimate(plan, assumed_rank_count, communicator);
    return exit_done;
  }
  Console console;
  return get_exit_status(driver::execute_run(plan, communicator, console.make_callbacks()));
}

bool is_refine_key(const Key& key) { return !is_farm_key(key); }
bool is_run_key(const Key& key) { return is_refine_key(key) && key.name != "window"; }

/// Adds the options and behavior that the three commands share.
Command make_simulation_command(Command command) {
  command.options.push_back(
      {"dry-run", "", "Print the tile layout and the estimated memory, disk and time, and exit"});
  command.options.push_back({"ranks", "N", "With --dry-run: estimate for this many ranks"});
  command.execute = [name = command.name](const Arguments& arguments,
                                          const Communicator& communicator) {
    return execute_simulation(name, arguments, communicator);
  };
  command.handles_stop_signals = true;
  return command;
}

Option make_output_option() {
  return {"out", "DIR", "Output directory; by default named after the world's name, time and seed"};
}

}  // namespace

Command make_run_command() {
  return make_simulation_command({.name = "run",
                                  .usage = "[MANIFEST] [--KEY VALUE]... [--out DIR]",
                                  .summary = "Generate a world, or resume the run in DIR",
                                  .max_positional_count = 1,
                                  .options = {make_output_option()},
                                  .key_filter = is_run_key});
}

Command make_resume_command() {
  return make_simulation_command(
      {.name = "resume",
       .usage = "DIR [--KEY VALUE]... [--rounds N --out NEW]",
       .summary = "Resume a stopped run, or continue a finished world for more rounds",
       .min_positional_count = 1,
       .max_positional_count = 1,
       .options = {{"out", "NEW", "Output directory for the world continued to --rounds in total"},
                   {"id", "N", "Select a library's world by id, instead of by --seed"}},
       .key_filter = is_run_key});
}

Command make_refine_command() {
  return make_simulation_command(
      {.name = "refine",
       .usage = "PATH --size WxH [--window X,Y,W,H] [--KEY VALUE]... [--out DIR]",
       .summary = "Generate the same world, or a region of it, at a higher resolution",
       .min_positional_count = 1,
       .max_positional_count = 1,
       .options = {make_output_option(),
                   {"id", "N", "Select a library's world by id, instead of by --seed"}},
       .key_filter = is_refine_key});
}

}  // namespace worldfarm::cli
