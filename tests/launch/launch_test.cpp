// Launchers that start several tasks which MPI does not connect.
#include <gtest/gtest.h>

#include <string>

#include "support/shell.hpp"

namespace worldfarm {
namespace {

void expect_passes_on_cluster(const std::string& script) {
  const test::CommandResult result = test::Sandbox().run(
      R"(local-slurm run bash "$WORLDFARM_SOURCE"/tests/launch/scripts/)" + script);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(Launch, SrunWithoutAPmiPluginIsRefused) { expect_passes_on_cluster("unconnected_srun.sh"); }

TEST(Launch, SingleProcessesAndConnectedRanksRunInAnAllocation) {
  expect_passes_on_cluster("valid_launches.sh");
}

TEST(Launch, TheMpiexecOfAnotherMpiIsRefused) {
  test::Sandbox().expect_script_passes("launch/scripts/other_mpiexec.sh");
}

}  // namespace
}  // namespace worldfarm
