// End-to-end tests of `farm`, `find` and `verify`. The assertions are in the scripts.
#include <gtest/gtest.h>

#include <string>

#include "support/shell.hpp"

namespace worldfarm::test {
namespace {

void expect_script_passes(const std::string& filename) {
  Sandbox().expect_script_passes("farm/scripts/" + filename);
}

TEST(Farm, LibraryWorldEqualsTheWorldFromRun) { expect_script_passes("same_as_run.sh"); }

TEST(Farm, CatalogIsIndependentOfThreadsRanksSharesAndGroups) {
  expect_script_passes("parallel_modes.sh");
}

TEST(Farm, UntilKeepsTheFirstWorldsInSeedOrderOnAnyWorkers) {
  expect_script_passes("until_order.sh");
}

TEST(Farm, RerunGeneratesOnlyMissingAndNewlyAcceptedWorlds) { expect_script_passes("extend.sh"); }

TEST(Farm, StoreStatsReusesExistingRowsAndUntilCountsThem) {
  expect_script_passes("extend_statistics.sh");
}

TEST(Farm, RejectsOtherSettingsModelsAndFormats) {
  expect_script_passes("incompatible_library.sh");
}

TEST(Farm, RejectsADirectoryWithReservedNamesButNoHeader) {
  expect_script_passes("missing_header.sh");
}

TEST(Farm, RandomKillsLeaveEachSeedExactlyOnce) { expect_script_passes("random_kills.sh"); }

TEST(Farm, SignalOrTimeLimitStopsCleanly) { expect_script_passes("clean_stop.sh"); }

TEST(Farm, LargeWorldResumesFromItsCheckpointAndFailuresAreIsolated) {
  expect_script_passes("large_worlds.sh");
}

TEST(Farm, GroupsOnOneNodeDivideItsCores) { expect_script_passes("group_threads.sh"); }

TEST(Farm, DryRunAndInvalidRequestsWriteNothing) { expect_script_passes("no_writes.sh"); }

TEST(Farm, RegeneratesTheWorldsOfALostOrTruncatedShard) { expect_script_passes("lost_worlds.sh"); }

TEST(Farm, RegeneratesLostOrTruncatedLargeWorlds) { expect_script_passes("lost_large_worlds.sh"); }

TEST(Farm, ConvertsAndRepairsALibraryOfFormat1) { expect_script_passes("extend_format_1.sh"); }

TEST(Find, CsvOutputIsAValidSeedFile) { expect_script_passes("csv_as_seed_file.sh"); }

TEST(Find, ExplainsAnEmptyResultAndReplacesASheetOnlyWithForce) {
  expect_script_passes("find_messages.sh");
}

TEST(Library, ExportIntoAnotherSeedsDirectoryIsRejected) {
  expect_script_passes("export_conflict.sh");
}

TEST(Library, CorruptWorldRecordIsDetected) { expect_script_passes("corrupt_record.sh"); }

TEST(Library, CopiedShardsAreRefusedByNameUnlessTheSettingsAreTheSame) {
  expect_script_passes("copied_shards.sh");
}

TEST(Library, StaleIndexIsReopened) { expect_script_passes("stale_index.sh"); }

TEST(Library, IoErrorIsNeitherDamageNorAFailedSeed) { expect_script_passes("io_errors.sh"); }

TEST(Library, AdviceOfVerifyRepairsEachKindOfDamage) { expect_script_passes("verify_library.sh"); }

TEST(Library, AdviceOfVerifyRepairsACorruptLargeWorld) {
  expect_script_passes("corrupt_large_world.sh");
}

TEST(Library, Format1SampleOpensExportsAndRefines) { expect_script_passes("format_1.sh"); }

TEST(Library, Model1IsRegeneratedAndExtendedUnlessRefined) { expect_script_passes("model_1.sh"); }

TEST(Library, TutorialInTheManualWorks) { expect_script_passes("tutorial.sh"); }

}  // namespace
}  // namespace worldfarm::test
