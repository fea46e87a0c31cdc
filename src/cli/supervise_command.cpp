// worldfarm supervise: the last line of each script in jobs/.
#include <algorithm>
#include <exception>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "batch_job.hpp"
#include "command.hpp"
#include "console.hpp"
#include "worldfarm/catalog/library.hpp"
#include "worldfarm/driver/saved_progress.hpp"
#include "worldfarm/slurm/supervisor.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::cli {
namespace {
namespace fs = std::filesystem;

std::string get_job_progress_token(const std::string& command_name, const fs::path& directory) {
  try {
    return retry_io([&] {
      if (command_name == "farm") return catalog::get_progress_token(directory);
      return driver::get_saved_progress_token({directory});
    });
  } catch (const std::exception&) {
    return "";  // Nothing is written yet. The supervised command reports any other error itself.
  }
}

int execute_supervise(const Arguments& arguments, const Communicator& /*communicator*/) {
  std::vector<std::string> command_line = arguments.positionals;
  // Without a launcher the arguments start with `--`, which the parser has consumed.
  if (!std::ranges::contains(command_line, "--")) command_line.insert(command_line.begin(), "--");
  const auto separator = std::ranges::find(command_line, "--");
  if (separator + 1 == command_line.end()) throw UsageError("supervise needs a command after --");
  const Command& command = get_batch_command(separator[1]);
  const fs::path directory = get_job_directory(
      command.name, parse_arguments(command, {separator + 2, command_line.end()}));
  *separator = get_executable_path();
  return slurm::supervise_job({{command_line.begin(), separator},
                               {separator, command_line.end()},
                               directory,
                               [&] { return get_job_progress_token(command.name, directory); },
                               log_to_stderr});
}

}  // namespace

Command make_supervise_command() {
  return {.name = "supervise",
          .usage = "[LAUNCHER]... -- COMMAND ARGUMENTS...",
          .summary = "In a Slurm job: run a command, stop it on a signal, and requeue until done",
          .min_positional_count = 1,
          .max_positional_count = std::numeric_limits<int>::max(),
          .execute = execute_supervise,
          .wraps_command = true};
}

}  // namespace worldfarm::cli
