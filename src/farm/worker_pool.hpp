// The worker threads of one rank. Each generates one small world at a time, single-threaded.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "farm_context.hpp"
#include "worldfarm/catalog/shards.hpp"

namespace worldfarm::farm {

struct GeneratedWorld {
  catalog::Row row;
  std::optional<catalog::WorldRecord> record{};  ///< set if the world is to be stored
  std::exception_ptr io_error{};                 ///< if set, the other members are not valid
};

/// The destructor cancels the worlds in progress at the end of their current round.
class WorkerPool {
 public:
  explicit WorkerPool(const FarmContext& context);

  void enqueue_ids(const std::vector<std::int64_t>& ids);
  /// Removes and returns the finished worlds. If there are none, waits up to `timeout` for one.
  std::vector<GeneratedWorld> take_results(std::chrono::milliseconds timeout);

 private:
  void run_worker(const std::stop_token& stop_token);

  const FarmContext& context_;
  std::mutex mutex_;
  std::condition_variable_any id_available_, result_available_;
  std::deque<std::int64_t> pending_ids_;
  std::vector<GeneratedWorld> results_;
  std::vector<std::jthread> threads_;  ///< last, so they are joined before the rest is destroyed
};

}  // namespace worldfarm::farm
