// `worldfarm submit` and the scripts in jobs/, on a real Slurm cluster of two emulated nodes.
#include <gtest/gtest.h>

#include <format>
#include <string>

#include "support/shell.hpp"
#include "worldfarm/settings/values.hpp"

namespace worldfarm::slurm {
namespace {

/// Runs a script of tests/slurm/scripts with a private cluster, and expects it to succeed.
/// `extra_config` is appended to slurm.conf.
void run_on_cluster(const std::string& script, const std::string& extra_config = "") {
  constexpr int timeout_s = 250;
  const test::Sandbox sandbox;
  const std::string script_path = test::get_source_directory() / "tests/slurm/scripts" / script;
  const test::CommandResult result = sandbox.run(
      std::format("STALL_RENAME_LIBRARY={} LOCAL_SLURM_EXTRA={} local-slurm run bash {}",
                  quote_for_shell(STALL_RENAME_LIBRARY), quote_for_shell(extra_config),
                  quote_for_shell(script_path)),
      timeout_s);
  EXPECT_EQ(result.status, 0) << result.out << result.err
                              << sandbox.run("find . -name 'slurm*.log' -exec cat {} +").out;
}

TEST(Slurm, LocalClusterAcceptsAnExtraPartition) {
  run_on_cluster("extra_partition.sh", "PartitionName=long Nodes=ALL");
}

TEST(Slurm, ASignaledJobRequeuesItselfAndMatchesAnUninterruptedRun) {
  run_on_cluster("requeue.sh");
}

TEST(Slurm, SpecialCharactersInNamesAndPathsReachTheJobUnchanged) {
  run_on_cluster("special_characters.sh");
}

TEST(Slurm, ACanceledJobIsNotRequeuedAndCanBeResumed) { run_on_cluster("cancel.sh"); }

TEST(Slurm, AJobThatFailsOrMakesNoProgressIsNotRequeued) { run_on_cluster("no_requeue.sh"); }

TEST(Slurm, RefineResumeAndExportCanBeSubmitted) { run_on_cluster("other_commands.sh"); }

TEST(Slurm, SubmitDoesNotOverwriteAUsersScript) { run_on_cluster("user_script.sh"); }

TEST(Slurm, AJobArrayProducesTheSameCatalogAsOneProcess) { run_on_cluster("job_array.sh"); }

TEST(Slurm, ADryRunPrintsAScriptWithinThePartitionLimitsAndWritesNothing) {
  run_on_cluster("dry_run.sh");
}

TEST(Slurm, AJobInheritsTheModuleFunctionOfTheSubmittingShell) {
  run_on_cluster("module_function.sh");
}

TEST(Slurm, AJobThatReachesItsTimeLimitIsRequeuedOnlyAfterProgress) {
  run_on_cluster("time_limit.sh");
}

TEST(Slurm, TheStopFileStopsEveryCommandUnderAnyLauncher) { run_on_cluster("stop_file.sh"); }

TEST(Slurm, ClientVariablesAndFailedSlurmCommandsDoNotPreventRequeueing) {
  run_on_cluster("client_faults.sh");
}

TEST(Slurm, SbatchVariablesApplyOnlyWhereSubmitHasNoValue) {
  run_on_cluster("sbatch_variables.sh", "PartitionName=short Nodes=ALL MaxTime=5");
}

TEST(Slurm, APartitionLimitOf1024NodesIsNotAbbreviated) {
  run_on_cluster("large_partition.sh", "PartitionName=large Nodes=ALL MaxNodes=1024");
}

TEST(Slurm, MpirunDoesNotBindTheThreadsOfARankToOneCore) { run_on_cluster("mpirun_binding.sh"); }

TEST(Slurm, AnyArrayGeneratesAllSeedsOrIsRejected) { run_on_cluster("array_indices.sh"); }

TEST(Slurm, SubmitShowsThePendingReasonAndTheRemedy) {
  run_on_cluster("pending_reason.sh", "PartitionName=down Nodes=ALL State=DOWN");
}

TEST(Slurm, ARejectedSubmissionLeavesNoNewFiles) { run_on_cluster("rejected_submission.sh"); }

TEST(Slurm, ForceKeepsTheOldWorldUntilTheSubmittedJobReplacesIt) {
  run_on_cluster("forced_submission.sh");
}

TEST(Slurm, SubmitResumeKeepsTheCheckpointInterval) { run_on_cluster("resume_interval.sh"); }

}  // namespace
}  // namespace worldfarm::slurm
