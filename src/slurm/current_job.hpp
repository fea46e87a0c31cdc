// The Slurm job that this process runs in.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "job_state.hpp"
#include "subprocess.hpp"

namespace worldfarm::slurm {

/// Failed Slurm commands are retried, since a busy or restarting controller rejects requests.
class CurrentJob {
 public:
  explicit CurrentJob(std::function<void(const std::string& line)> log);

  /// Empty outside Slurm.
  const std::string& id() const { return id_; }
  /// Whether Slurm is terminating the job because of its time limit.
  bool has_timed_out() const;
  /// False for a job that was canceled, or that Slurm is already requeueing.
  bool can_requeue() const;
  /// Never requeues a canceled job. Logs the outcome.
  void requeue() const;

 private:
  std::optional<JobState> query_state_with_retry() const;

  std::function<void(const std::string& line)> log_;
  Environment environment_;
  std::string id_;
};

}  // namespace worldfarm::slurm
