// The thread runtime of programs that link the library. See src/cli/thread_runtime.cpp for the
// worldfarm program's.
#include "worldfarm/execution/threads.hpp"

extern "C" const worldfarm::ThreadRuntime worldfarm_openmp_module;

namespace worldfarm {

const ThreadRuntime& get_thread_runtime() { return worldfarm_openmp_module; }

}  // namespace worldfarm
