// Stopping a run cleanly and resuming it.
#include <gtest/gtest.h>

#include "test_script.hpp"

namespace worldfarm::driver {
namespace {

TEST(StopAndResume, ResumesWithTheSeedThatTheFirstJobDrew) { run_test_script("stop_after.sh"); }

TEST(StopAndResume, EveryJobMakesProgressUnderTheShortestTimeLimit) {
  run_test_script("time_limit.sh");
}

TEST(StopAndResume, ASignalToOneRankStopsAllRanks) { run_test_script("stop_signals.sh"); }

TEST(StopAndResume, ALiveRunReportsItsStatusAndHoldsTheLockUntilItExits) {
  run_test_script("live_run.sh");
}

TEST(StopAndResume, AStopDoesNotChangeTheTimeLapse) { run_test_script("time_lapse.sh"); }

}  // namespace
}  // namespace worldfarm::driver
