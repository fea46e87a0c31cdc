// A complete run, its resource checks and its threads.
#include <gtest/gtest.h>

#include "test_script.hpp"

namespace worldfarm::driver {
namespace {

TEST(Run, WritesExactlyItsOutputsAndItsManifestReproducesTheWorld) {
  run_test_script("default_run.sh");
}

TEST(Run, RejectsExcessiveResourceUseBeforeWritingAnything) {
  run_test_script("resource_limits.sh");
}

TEST(Run, OutputsEmbedInputFilenamesButNotTheirDirectories) { run_test_script("input_paths.sh"); }

TEST(Threads, SpinCountIsLoweredUnlessTheUserOrSlurmDecidesIt) { run_test_script("spin_count.sh"); }

TEST(Threads, RunWarnsIfThreadsArePinnedToOneCore) { run_test_script("pinned_threads.sh"); }

}  // namespace
}  // namespace worldfarm::driver
