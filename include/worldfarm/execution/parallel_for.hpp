// A thread-parallel loop over tasks that are coarser than a row of cells and may throw.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

#include "worldfarm/execution/threads.hpp"

namespace worldfarm {

enum class TaskSchedule : std::uint8_t {
  dynamic,     ///< an idle thread claims the next task
  contiguous,  ///< one block per thread, as in `for_row_ranges`, so its data is in its own cache
};

/// Calls `task(i)` for i in [0, task_count), on several threads if `use_threads`. Once a task has
/// thrown, no other starts, and the first exception is rethrown.
template <class Task>
void parallel_for(std::int64_t task_count, const Task& task, bool use_threads = true,
                  TaskSchedule schedule = TaskSchedule::dynamic) {
  if (!use_threads || task_count <= 1 || get_thread_count() == 1) {
    for (std::int64_t i = 0; i < task_count; ++i) task(i);
    return;
  }
  std::exception_ptr first_exception;
  std::atomic<bool> has_failed = false;
  std::atomic<std::int64_t> next_index = 0;
  run_on_threads([&](std::int64_t thread_index, std::int64_t thread_count) {
    set_thread_count(1);  // Applies to this region only: loops nested in a task run serially.
    try {
      if (schedule == TaskSchedule::contiguous) {
        const std::int64_t begin = task_count * thread_index / thread_count;
        const std::int64_t end = task_count * (thread_index + 1) / thread_count;
        for (std::int64_t i = begin; i < end && !has_failed; ++i) task(i);
      } else {
        for (std::int64_t i = next_index++; i < task_count && !has_failed; i = next_index++)
          task(i);
      }
    } catch (...) {
      if (!has_failed.exchange(true)) first_exception = std::current_exception();
    }
  });
  if (first_exception) std::rethrow_exception(first_exception);
}

}  // namespace worldfarm
