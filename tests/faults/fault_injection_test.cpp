// A sample of scripts/fault-test, and tests of that script and its injector.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace worldfarm {
namespace {

TEST(FaultInjection, ASeededSampleOfFaultsLosesNothing) {
  const test::CommandResult result = test::Sandbox().run("fault-test --sample 300 --seed 1", 280);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, testing::HasSubstr("300 cases: 0 failed"));
}

TEST(FaultInjection, AnOldDirectoryOutputIsRemovedAtomically) {
  const test::CommandResult result = test::Sandbox().run(
      "fault-test --case replace:rename:out/height-tiles:1:KILL "
      "--case replace:unlink:out/.worldfarm-partial-X/index.json:1:KILL");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(FaultInjection, AFailedStatIsNotAUsageError) {
  const test::CommandResult result = test::Sandbox().run(
      "fault-test --case import-freeciv:stat:input/world.sav:1:EIO+ --case run:stat:.:2:ENOSPC");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(FaultInjection, AnUnreadableInputIsNeverReportedAsCorrupt) {
  const test::CommandResult result = test::Sandbox().run(
      "fault-test --scenario import-png --scenario import-tiff --scenario import-freeciv "
      "--sample 150");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(FaultInjection, TheInjectorInterceptsTheCallsThatStraceReports) {
  test::Sandbox().expect_script_passes("faults/scripts/injector_coverage.sh");
}

TEST(FaultInjection, TheFarmScenarioReadsAndReplacesTheIndex) {
  const test::CommandResult result = test::Sandbox().run("fault-test --scenario farm --list");
  EXPECT_THAT(result.out, testing::HasSubstr("farm:read:out/index.sqlite:1:EIO\n")) << result.err;
  EXPECT_THAT(result.out, testing::HasSubstr("farm:rename:out/index.sqlite:1:KILL\n"));
}

TEST(FaultInjection, AProgramThatMishandlesAFaultFailsTheTest) {
  test::Sandbox().expect_script_passes("faults/scripts/faulty_program.sh");
}

}  // namespace
}  // namespace worldfarm
