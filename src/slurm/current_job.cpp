#include "current_job.hpp"

#include <chrono>
#include <format>
#include <thread>
#include <utility>

namespace worldfarm::slurm {
namespace {

/// The delays total 16 s, which is within Slurm's default KillWait of 30 s.
constexpr int max_attempt_count = 7;
constexpr std::chrono::milliseconds first_retry_delay{250};

/// Calls `attempt` with exponential backoff, and returns whether it eventually returned true.
bool retry_with_backoff(const std::function<bool()>& attempt) {
  for (int failure_count = 0; !attempt(); ++failure_count) {
    if (failure_count + 1 == max_attempt_count) return false;
    std::this_thread::sleep_for(first_retry_delay * (1 << failure_count));
  }
  return true;
}

bool is_timed_out(const JobState& state) {
  return state.name == "TIMEOUT" || (state.name == "COMPLETING" && state.reason == "TimeLimit");
}

bool is_requeueable(const JobState& state) {
  return state.name == "RUNNING" || is_timed_out(state);
}

}  // namespace

CurrentJob::CurrentJob(std::function<void(const std::string& line)> log)
    : log_(std::move(log)), environment_(get_slurm_client_environment()) {
  environment_.erase("SLURM_CLUSTERS");  // the job is on the local cluster
  // An array task is named JOB_TASK, because the SLURM_JOB_ID of an array's last task denotes the
  // entire array.
  if (environment_.contains("SLURM_ARRAY_TASK_ID")) {
    id_ = environment_["SLURM_ARRAY_JOB_ID"] + "_" + environment_["SLURM_ARRAY_TASK_ID"];
  } else if (environment_.contains("SLURM_JOB_ID")) {
    id_ = environment_["SLURM_JOB_ID"];
  }
}

std::optional<JobState> CurrentJob::query_state_with_retry() const {
  std::optional<JobState> state;
  retry_with_backoff([&] { return (state = query_job_state(id_, environment_)).has_value(); });
  return state;
}

bool CurrentJob::has_timed_out() const {
  return !id_.empty() && query_state_with_retry().transform(is_timed_out).value_or(false);
}

bool CurrentJob::can_requeue() const {
  // `requeue` is safe in any state, so an unknown state does not prevent it.
  return query_job_state(id_, environment_).transform(is_requeueable).value_or(true);
}

void CurrentJob::requeue() const {
  log_(std::format("Requeueing job {}.", id_));
  const bool has_succeeded = retry_with_backoff([&] {
    const std::optional<JobState> state = query_job_state(id_, environment_);
    if (state && !is_requeueable(*state)) return true;
    if (state && is_timed_out(*state))
      return run_process({"scontrol", "requeue", id_}, environment_).exit_status == 0;
    // A plain `requeue` would also restart a canceled job. `incomplete` has no effect on one, nor
    // on a job that has reached its time limit meanwhile.
    if (run_process({"scontrol", "requeue", "incomplete", id_}, environment_).exit_status != 0)
      return false;
    return !has_timed_out();
  });
  if (!has_succeeded)
    log_(std::format("scontrol requeue {} failed. Submit the job again to resume.", id_));
}

}  // namespace worldfarm::slurm
