// Start-up: the loadable modules and the environment.
#include <gmock/gmock.h>

#include "support/shell.hpp"

namespace worldfarm::test {
namespace {
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* copy_program_script = "cli/scripts/copy_program.sh";

TEST(Startup, MissingWebModuleFailsOnlyServe) {
  const Sandbox sandbox;
  sandbox.expect_script_passes(copy_program_script, {"openmp"});
  const CommandResult serve = sandbox.run("bin/worldfarm serve --port 0 --maps maps", 30);
  EXPECT_EQ(serve.status, 1);
  EXPECT_THAT(serve.err, AllOf(HasSubstr("module web"), HasSubstr("worldfarm-web.so")));
  const CommandResult run = sandbox.run("bin/worldfarm run --size 32x16 --out world");
  EXPECT_EQ(run.status, 0) << run.err;
}

TEST(Startup, MissingOpenMpModuleIsNamedInTheError) {
  const Sandbox sandbox;
  sandbox.expect_script_passes(copy_program_script, {"web"});
  const CommandResult result = sandbox.run("bin/worldfarm run --size 32x16 --out world");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("module openmp"), HasSubstr("worldfarm-openmp.so")));
}

TEST(Startup, RunDoesNotLoadTheWebModule) {
  // With LD_DEBUG=files, the dynamic loader logs every shared object that it loads.
  const CommandResult result =
      Sandbox().run("LD_DEBUG=files worldfarm run --size 32x16 --out world");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("worldfarm-openmp.so"), Not(HasSubstr("worldfarm-web.so"))));
}

TEST(Startup, UnknownInstructionSetIsAUsageError) {
  const Sandbox sandbox;
  const CommandResult result =
      sandbox.run("WORLDFARM_VECTORS=avx3 worldfarm run --size 32x16 --out world");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("WORLDFARM_VECTORS"));
  EXPECT_EQ(sandbox.run("ls -A").out, "");
}

}  // namespace
}  // namespace worldfarm::test
