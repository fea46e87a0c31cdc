#include "worldfarm/driver/thread_count.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <format>
#include <vector>

#include "worldfarm/execution/threads.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::driver {
namespace {

/// The ranks of the node, including this one, whose affinity masks overlap this rank's. Collective.
int count_ranks_sharing_cores(const Communicator& node) {
  cpu_set_t local_mask;
  CPU_ZERO(&local_mask);
  sched_getaffinity(0, sizeof local_mask, &local_mask);
  int rank_count = 0;
  for (cpu_set_t mask : node.all_gather_vector(std::vector{local_mask})) {
    CPU_AND(&mask, &mask, &local_mask);
    if (CPU_COUNT(&mask) > 0) ++rank_count;
  }
  return std::max(1, rank_count);
}

}  // namespace

ScopedThreadCount::ScopedThreadCount(const RunOptions& options, const Communicator& communicator,
                                     const RunCallbacks& callbacks)
    : previous_count_(get_thread_count()), count_(previous_count_) {
  const Communicator node = communicator.split_by_node();
  ranks_on_node_ = node.size();
  const int core_count = get_processor_count();
  const int sharing_rank_count = count_ranks_sharing_cores(node);
  if (options.thread_count) {
    count_ = *options.thread_count;
  } else if (std::getenv("OMP_NUM_THREADS") == nullptr) {
    count_ = std::min(count_, std::max(1, core_count / sharing_rank_count));
    if (const char* cpus_per_task = std::getenv("SLURM_CPUS_PER_TASK")) {
      count_ = std::clamp(text::parse_leading_integer(cpus_per_task), 1, count_);
    }
  }
  set_thread_count(count_);

  const bool is_pinned_to_too_few_cores =
      count_ > core_count && core_count < sysconf(_SC_NPROCESSORS_ONLN);
  if (!communicator.allreduce_or(is_pinned_to_too_few_cores)) return;
  const std::int64_t min_core_count = communicator.allreduce_min(core_count);
  log_on_root(
      communicator, callbacks,
      std::format("Warning: a rank's {0} threads are pinned to {1}. Avoid the oversubscription "
                  "with mpirun --bind-to none or --map-by slot:PE={0}, or with srun "
                  "--cpus-per-task={0}.",
                  count_,
                  min_core_count == 1 ? "one core" : std::format("{} cores", min_core_count)));
}

ScopedThreadCount::~ScopedThreadCount() { set_thread_count(previous_count_); }

}  // namespace worldfarm::driver
