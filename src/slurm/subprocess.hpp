// Starts child processes without a shell.
#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

namespace worldfarm::slurm {

/// Converts a status from waitpid to the exit status that a shell would report.
int to_exit_status(int wait_status);

/// Environment variables by name.
using Environment = std::map<std::string, std::string>;

/// A copy of this process's environment.
Environment get_environment();

/// The child has no signal blocked. Returns -1 and sets errno if it cannot be started.
pid_t spawn_process(std::vector<std::string> command, int stdout_fd,
                    const Environment& environment);

struct ProcessResult {
  int exit_status;
  std::string output;
};

/// Runs a command and captures its standard output. Its standard error is inherited.
ProcessResult run_process(const std::vector<std::string>& command, const Environment& environment);

/// This process's environment without SINFO_*, SQUEUE_*, SCONTROL_* and SCANCEL_*. Users set these
/// for interactive use, and they filter and reformat the output of Slurm's commands.
Environment get_slurm_client_environment();

}  // namespace worldfarm::slurm
