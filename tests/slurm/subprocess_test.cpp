#include "slurm/subprocess.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

namespace worldfarm::slurm {
namespace {

TEST(Subprocess, AModifiedEnvironmentAppliesOnlyToTheChild) {
  setenv("WORLDFARM_TEST_INHERITED", "parent", 1);
  setenv("WORLDFARM_TEST_OVERRIDDEN", "parent", 1);
  Environment environment = get_environment();
  environment["WORLDFARM_TEST_OVERRIDDEN"] = "child";
  const pid_t child = spawn_process(
      {"sh", "-c",
       R"(test "$WORLDFARM_TEST_INHERITED $WORLDFARM_TEST_OVERRIDDEN" = "parent child")"},
      STDOUT_FILENO, environment);
  ASSERT_GT(child, 0);
  int wait_status = 0;
  ASSERT_EQ(waitpid(child, &wait_status, 0), child);
  EXPECT_EQ(to_exit_status(wait_status), 0);
  EXPECT_STREQ(std::getenv("WORLDFARM_TEST_OVERRIDDEN"), "parent");
}

}  // namespace
}  // namespace worldfarm::slurm
