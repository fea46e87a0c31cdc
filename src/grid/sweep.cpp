#include "worldfarm/grid/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "worldfarm/execution/threads.hpp"

namespace worldfarm {

RowPartition::RowPartition(const Box& box, bool subdivide)
    : first_row_(box.y), row_count_(std::max(box.height, 0)) {
  constexpr int max_ranges_per_thread = 7, min_rows_per_range = 8;
  if (box.cell_count() < min_parallel_cell_count) return;
  thread_count_ = get_thread_count();
  if (!subdivide || thread_count_ == 1) return;
  while (ranges_per_thread_ < max_ranges_per_thread &&
         (row_count_ / thread_count_) >> ranges_per_thread_ >= min_rows_per_range)
    ++ranges_per_thread_;
}

RowRange RowPartition::operator[](int range_index) const {
  const std::int64_t owner = range_index / ranges_per_thread_;
  const int owner_end = int(row_count_ * (owner + 1) / thread_count_);
  const int owner_row_count = owner_end - int(row_count_ * owner / thread_count_);
  // Each range has half of the owner's remaining rows, and the last has all of them.
  const auto get_begin = [&](int index) {
    const int remaining_rows = index == ranges_per_thread_ ? 0 : owner_row_count >> index;
    return first_row_ + owner_end - remaining_rows;
  };
  const int local_index = range_index % ranges_per_thread_;
  return {get_begin(local_index), get_begin(local_index + 1)};
}

void RowPartition::run(Callback prepare, Callback process) const {
  if (thread_count_ == 1) {  // Even a parallel region with one thread makes system calls.
    if (prepare.invoke != nullptr) prepare.invoke(prepare.context, 0);
    return process.invoke(process.context, 0);
  }
  // An invalid WORLDFARM_VECTORS must throw here, not in the parallel region.
  get_instruction_set();

  struct alignas(64) WorkQueue {
    std::atomic<int> next_index = 0;
  };
  std::vector<WorkQueue> queues(thread_count_);
  // The runtime may start fewer threads than `thread_count_`.
  run_on_threads([&](int thread_index, int active_thread_count) {
    if (prepare.invoke != nullptr) {
      const int begin = range_count() * thread_index / active_thread_count;
      const int end = range_count() * (thread_index + 1) / active_thread_count;
      for (int range_index = begin; range_index < end; ++range_index)
        prepare.invoke(prepare.context, range_index);
      wait_at_thread_barrier();
    }
    // A thread drains its own queue first, then steals from the others.
    for (int i = 0; i < thread_count_; ++i) {
      const int owner = (thread_index + i) % thread_count_;
      std::atomic<int>& next_index = queues[owner].next_index;
      while (next_index < ranges_per_thread_) {
        const int local_index = next_index++;
        if (local_index < ranges_per_thread_)
          process.invoke(process.context, owner * ranges_per_thread_ + local_index);
      }
    }
  });
}

}  // namespace worldfarm
