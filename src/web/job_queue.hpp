// Generates the worlds that the page requests, one at a time, and adds them to the carousel.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "carousel.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm::web {

enum class JobState { queued, running, finishing, done, canceled, failed };

struct Job {
  bool is_active() const { return state < JobState::done; }

  std::int64_t id = 0;
  Settings settings;  ///< resolved
  JobState state = JobState::queued;
  int round = 0, round_count = 0;
  double fraction_done = 0;  ///< of the cell-rounds
  double remaining_seconds = 0;
  int preview_count = 0;                             ///< previews rendered so far
  std::shared_ptr<const std::string> preview_png{};  ///< the latest preview
  std::string map_id{};                              ///< set if `state` is done
  std::string error{};                               ///< set if `state` is failed
};

/// Throws a UsageError if the world exceeds the server's limit on cells or on cell-rounds.
void check_job_limits(const Settings& resolved);

/// Thread-safe. Jobs are returned as snapshots.
class JobQueue {
 public:
  explicit JobQueue(const Carousel& carousel);

  /// Calls `check_job_limits`, and throws an HttpError (429) if the queue is full.
  Job submit_job(const Settings& resolved);
  /// Each throws an HttpError (404) if no job has this `id`.
  Job cancel_job(std::int64_t id);
  Job get_job(std::int64_t id);
  /// The active jobs and the most recent inactive ones, in order of submission.
  std::vector<Job> list_jobs();

 private:
  void run_worker(const std::stop_token& stop_token);
  /// Marks the first queued job as running. Returns nothing on a timeout or a stop request.
  std::optional<Job> wait_for_job(const std::stop_token& stop_token);
  void run_job(const Job& job, const std::stop_token& stop_token);
  /// Applies `update` under the lock. Returns false instead if the job has been canceled.
  bool update_job(std::int64_t id, const std::function<void(Job&)>& update);
  /// The caller must hold `mutex_`.
  Job& find_job(std::int64_t id);

  const Carousel* carousel_;
  std::mutex mutex_;
  std::condition_variable_any job_submitted_;
  std::deque<Job> jobs_;
  std::int64_t last_id_ = 0;
  std::jthread worker_;  // declared last, so that it is joined before the rest is destroyed
};

}  // namespace worldfarm::web
