#include "job_state.hpp"

#include <sstream>

namespace worldfarm::slurm {

std::optional<JobState> query_job_state(const std::string& job_id, const Environment& environment) {
  const ProcessResult squeue = run_process(
      {"squeue", "--noheader", "--states=all", "--jobs", job_id, "--format", "%T %r"}, environment);
  std::istringstream row(squeue.output);
  JobState state;
  if (squeue.exit_status != 0 || !std::getline(row >> state.name >> std::ws, state.reason))
    return std::nullopt;
  return state;
}

}  // namespace worldfarm::slurm
