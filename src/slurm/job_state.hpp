// Queries the state of a Slurm job.
#pragma once

#include <optional>
#include <string>

#include "subprocess.hpp"

namespace worldfarm::slurm {

struct JobState {
  std::string name;    ///< such as PENDING or RUNNING
  std::string reason;  ///< such as None or TimeLimit
};

/// For an array, the state of the first task that squeue lists. Returns nullopt if squeue fails.
std::optional<JobState> query_job_state(const std::string& job_id, const Environment& environment);

}  // namespace worldfarm::slurm
