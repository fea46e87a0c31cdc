// The only file that is compiled against the OpenMP runtime.
#include <omp.h>

#include "worldfarm/execution/threads.hpp"

namespace {

void run_region(worldfarm::ThreadRuntime::Region region, const void* context) {
#pragma omp parallel
  region(context, omp_get_thread_num(), omp_get_num_threads());
}

void wait_at_barrier() {
#pragma omp barrier
}

}  // namespace

extern "C" const worldfarm::ThreadRuntime worldfarm_openmp_module{
    .get_thread_count = omp_get_max_threads,
    .set_thread_count = omp_set_num_threads,
    .get_processor_count = omp_get_num_procs,
    .run_region = run_region,
    .wait_at_barrier = wait_at_barrier};
