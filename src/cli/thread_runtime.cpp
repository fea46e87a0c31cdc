// The program's thread runtime. libgomp reads its spin count once, as it loads, and the default is
// milliseconds. When other programs compete for the cores, a spinning thread keeps the awaited one
// off its core, and each barrier costs a scheduler time slice. So the program loads libgomp as a
// module, with a lower spin count in the environment.
#include <algorithm>
#include <cstdlib>

#include "module_loader.hpp"
#include "worldfarm/execution/threads.hpp"

namespace worldfarm {
namespace {

constexpr const char* spin_count_variable = "GOMP_SPINCOUNT";
/// At about 20 ns per iteration, this is roughly the cost of sleeping and being woken.
constexpr const char* spin_count = "500";

const ThreadRuntime& load_thread_runtime() {
  // The user's setting takes precedence, and a Slurm job does not share its cores.
  const auto overrides = {spin_count_variable, "OMP_WAIT_POLICY", "SLURM_JOB_ID"};
  const bool use_default = std::ranges::none_of(
      overrides, [](const char* name) { return std::getenv(name) != nullptr; });
  if (use_default) setenv(spin_count_variable, spin_count, 0);
  const auto& runtime = cli::load_module<ThreadRuntime>("openmp");
  // Child processes, such as sbatch, must not inherit it.
  if (use_default) unsetenv(spin_count_variable);
  return runtime;
}

}  // namespace

const ThreadRuntime& get_thread_runtime() {
  static const ThreadRuntime& runtime = load_thread_runtime();
  return runtime;
}

}  // namespace worldfarm
