// Starts the ranks of a supervised job.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "subprocess.hpp"

namespace worldfarm::slurm {

/// Runs `command` under `launcher`, which may be empty, with `rank_variables` set in every rank.
/// Returns the child's process ID. Throws a UsageError if it cannot be started.
pid_t launch_ranks(const std::vector<std::string>& launcher,
                   const std::vector<std::string>& command, const Environment& rank_variables);

}  // namespace worldfarm::slurm
