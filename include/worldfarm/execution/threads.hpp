// The threads of one rank. This is the only interface to the OpenMP runtime.
#pragma once

namespace worldfarm {

/// The entry points of the threading runtime. The library links src/execution/openmp_runtime.cpp;
/// the program loads it as a module, after it has configured the runtime's environment.
struct ThreadRuntime {
  using Region = void (*)(const void* context, int thread_index, int thread_count);

  int (*get_thread_count)();
  void (*set_thread_count)(int thread_count);
  int (*get_processor_count)();
  void (*run_region)(Region region, const void* context);
  void (*wait_at_barrier)();
};

const ThreadRuntime& get_thread_runtime();

/// The number of threads that a parallel region opened by the calling thread gets.
inline int get_thread_count() { return get_thread_runtime().get_thread_count(); }
/// Affects only the calling thread's regions.
inline void set_thread_count(int thread_count) {
  get_thread_runtime().set_thread_count(thread_count);
}
/// The number of processors that this process may run on.
inline int get_processor_count() { return get_thread_runtime().get_processor_count(); }

/// Calls `region(thread_index, thread_count)` once on each thread. It must not throw.
template <class Region>
void run_on_threads(const Region& region) {
  get_thread_runtime().run_region(
      [](const void* context, int thread_index, int thread_count) {
        (*static_cast<const Region*>(context))(thread_index, thread_count);
      },
      &region);
}

/// Within `run_on_threads`, blocks until every thread of the region has called it.
inline void wait_at_thread_barrier() { get_thread_runtime().wait_at_barrier(); }

}  // namespace worldfarm
