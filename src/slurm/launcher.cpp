#include "launcher.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <format>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::slurm {
namespace {

Environment make_launcher_environment(const std::string& launcher_name) {
  Environment environment = get_environment();
  const auto cpus_per_task = environment.find("SLURM_CPUS_PER_TASK");
  if (cpus_per_task != environment.end() &&
      text::parse_leading_integer(cpus_per_task->second) > 1) {
    // Open MPI's mpirun ignores --cpus-per-task, and may bind all threads of a rank to one core.
    // These are the variables of versions 4 and 5. The user's values and options take precedence.
    environment.emplace("OMPI_MCA_hwloc_base_binding_policy", "none");
    environment.emplace("PRTE_MCA_hwloc_default_binding_policy", "none");
  }
  // mpirun starts one daemon per node with srun. This variable would confine that daemon, and so
  // all ranks of its node, to the CPUs of one rank.
  if (launcher_name.starts_with("mpirun") || launcher_name.starts_with("mpiexec"))
    environment.erase("SRUN_CPUS_PER_TASK");
  return environment;
}

}  // namespace

pid_t launch_ranks(const std::vector<std::string>& launcher,
                   const std::vector<std::string>& command, const Environment& rank_variables) {
  Environment environment = make_launcher_environment(
      launcher.empty() ? "" : std::filesystem::path(launcher.front()).filename().string());
  for (const auto& [name, value] : rank_variables) environment[name] = value;

  // Not every launcher exports its environment, so env sets the variables again in each rank. It
  // cannot run a program whose path contains `=`.
  std::vector<std::string> command_line = launcher;
  if (!launcher.empty() && !command.front().contains('=')) {
    command_line.emplace_back("/usr/bin/env");
    for (const auto& [name, value] : rank_variables)
      command_line.push_back(std::format("{}={}", name, value));
  }
  command_line.append_range(command);

  const pid_t child = spawn_process(command_line, STDOUT_FILENO, environment);
  if (child < 0) {
    throw UsageError(std::format("cannot start {}: {}; check slurm.launcher and slurm.modules",
                                 command_line.front(), std::strerror(errno)));
  }
  return child;
}

}  // namespace worldfarm::slurm
