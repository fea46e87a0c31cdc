// Recovery from corrupt checkpoints, I/O errors and SIGKILL.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <optional>
#include <thread>

#include "support/shell.hpp"
#include "test_script.hpp"
#include "worldfarm/driver/run.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/storage/checkpoints.hpp"

namespace worldfarm::driver {
namespace {

TEST(FaultTolerance, ACorruptCheckpointFallsBackToThePreviousOne) {
  run_test_script("corrupt_checkpoint.sh");
}

TEST(FaultTolerance, AnUnreadableCheckpointFailsTheRunAndIsKept) {
  run_test_script("unreadable_checkpoint.sh");
}

TEST(FaultTolerance, ForceNeverRemovesTheImportedFile) {
  run_test_script("force_keeps_imported_output.sh");
}

TEST(FaultTolerance, ACheckpointOfAnotherWorldIsRejectedByName) {
  run_test_script("foreign_checkpoint.sh");
}

TEST(FaultTolerance, AFullDiskAtAnyPointIsReportedAndTheRunIsResumable) {
  run_test_script("full_disk.sh");
}

TEST(FaultTolerance, AFileSizeLimitIsReportedAndTheRunIsResumable) {
  run_test_script("file_size_limit.sh");
}

TEST(FaultTolerance, KilledRunsResumeOnOtherRankCountsToTheSameWorld) {
  const test::CommandResult result = test::Sandbox().run("kill-test --runs 6 --seed 3");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

TEST(FaultTolerance, SigkillLosesAtMostTwoRounds) {
  constexpr int trial_count = 40, max_lost_rounds = 2, max_kill_delay_us = 3000;
  Settings settings = Settings::from_manifest("seed = 1\nsize = '64x64'\nrounds = 1e6", "test");
  settings.set("threads", "1");
  using Counter = std::atomic<int>;
  void* shared_memory =
      mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(shared_memory, MAP_FAILED);
  Counter& completed_rounds = *new (shared_memory) Counter;

  for (int trial = 0; trial < trial_count; ++trial) {
    const test::Sandbox sandbox;
    const RunPlan plan = plan_run(settings, sandbox / "a");
    completed_rounds = -1;
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      RunCallbacks callbacks;
      callbacks.should_stop = [&] {  // polled once per round
        ++completed_rounds;
        return false;
      };
      execute_run(plan, {}, callbacks);
      _exit(0);
    }
    while (completed_rounds < 3) ASSERT_EQ(waitpid(child, nullptr, WNOHANG), 0);
    std::this_thread::sleep_for(
        std::chrono::microseconds(Random(1, "kill").uniform_int(trial, max_kill_delay_us)));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);

    storage::CheckpointStore checkpoints(sandbox / "a/checkpoint",
                                         make_checkpoint_identity(plan.settings), {});
    const std::optional<SavedState> saved = checkpoints.restore({});
    ASSERT_TRUE(saved);
    // The round in progress counts as lost.
    EXPECT_GE(saved->round, completed_rounds + 1 - max_lost_rounds);
  }
  munmap(shared_memory, sizeof(Counter));
}

}  // namespace
}  // namespace worldfarm::driver
