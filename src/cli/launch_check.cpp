#include "launch_check.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <format>
#include <optional>
#include <string_view>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::cli {
namespace {

constexpr const char* independent_tasks_variable = "WORLDFARM_INDEPENDENT_TASKS";
constexpr const char* step_task_count_variable = "SLURM_STEP_NUM_TASKS";

/// `supervise` only starts another command, which is checked.
constexpr std::array<std::string_view, 6> unchecked_commands{"find", "formats",   "help",
                                                             "info", "supervise", "verify"};

std::optional<int> get_integer_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional(text::parse_leading_integer(value)) : std::nullopt;
}

/// Whether the step's variables were only inherited, by a process that runs once.
bool is_step_inherited() {
  if (get_integer_variable("SLURM_PROCID") != 0) return false;
  // sbatch copies the environment of a step that calls it, but sets the new job's task count.
  if (get_integer_variable("SLURM_NTASKS") != get_integer_variable(step_task_count_variable))
    return true;
  // After `srun --pty -n 4 bash`, only the shell of task 0 reads commands.
  return std::getenv("SLURM_PTY_PORT") != nullptr &&
         get_integer_variable("SLURM_TASK_PID") != getpid();
}

/// The variable that holds the task count of the launcher that started this process, or null.
const char* find_task_count_variable() {
  // These come first, since mpirun and mpiexec start their daemons as a Slurm step.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (std::getenv(name) != nullptr) return name;
  }
  return is_step_inherited() ? nullptr : step_task_count_variable;
}

}  // namespace

void check_tasks_are_connected(std::string_view command_name, const Communicator& communicator) {
  if (communicator.size() > 1 || std::ranges::contains(unchecked_commands, command_name) ||
      get_integer_variable(independent_tasks_variable) == 1) {
    return;
  }
  const char* variable = find_task_count_variable();
  const int task_count = variable != nullptr ? get_integer_variable(variable).value_or(1) : 1;
  if (task_count <= 1) return;
  throw UsageError(std::format(
      "the launcher started {0} tasks ({1}={0}) that MPI did not connect, so each would run `{2}` "
      "alone. Use srun --mpi=pmix, or the mpirun of the MPI library that worldfarm was built with; "
      "for submit, set slurm.launcher to it. To run an independent command in each task, each with "
      "its own --out, set {3}=1",
      task_count, variable, command_name, independent_tasks_variable));
}

}  // namespace worldfarm::cli
