#pragma once

#include "worldfarm/driver/callbacks.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/settings/run_options.hpp"

namespace worldfarm::driver {

/// Sets the calling thread's thread count for the lifetime of the object: to the `threads` setting,
/// else to OMP_NUM_THREADS, else to this rank's cores divided by the number of ranks that share
/// them. Construction is collective.
class ScopedThreadCount {
 public:
  ScopedThreadCount(const RunOptions& options, const Communicator& communicator,
                    const RunCallbacks& callbacks);
  ScopedThreadCount(const Settings& settings, const Communicator& communicator,
                    const RunCallbacks& callbacks)
      : ScopedThreadCount(parse_run_options(settings), communicator, callbacks) {}
  ~ScopedThreadCount();
  ScopedThreadCount(const ScopedThreadCount&) = delete;
  ScopedThreadCount& operator=(const ScopedThreadCount&) = delete;

  int thread_count() const { return count_; }
  int ranks_on_node() const { return ranks_on_node_; }

 private:
  int previous_count_, count_, ranks_on_node_;
};

}  // namespace worldfarm::driver
