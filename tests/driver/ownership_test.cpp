// The record and the lock of a run directory.
#include <gtest/gtest.h>

#include "test_script.hpp"

namespace worldfarm::driver {
namespace {

TEST(Ownership, AJobWhoseDirectoryIsRemovedOrRenamedStops) { run_test_script("lost_directory.sh"); }

TEST(Ownership, AnEmptiedManifestDoesNotLoseTheCheckpoint) {
  run_test_script("emptied_manifest.sh");
}

TEST(Ownership, AnotherWorldFileInAStoppedRunIsRefused) {
  run_test_script("foreign_world_file.sh");
}

TEST(Ownership, ADamagedWorldFileIsGeneratedAgain) { run_test_script("damaged_world_file.sh"); }

TEST(Ownership, AlteredOutputsAreRewrittenAndForeignOnesRefused) {
  run_test_script("altered_outputs.sh");
}

TEST(Ownership, ForceRemovesTheOldWorldOnlyAfterTheNewOneIsOnDisk) {
  run_test_script("replace_then_delete.sh");
}

TEST(Ownership, ACheckpointLinkIsKept) { run_test_script("checkpoint_link.sh"); }

TEST(Ownership, ASecondJobIsRefusedWhereLocksAreLocalToANode) {
  run_test_script("node_local_locks.sh");
}

TEST(Ownership, AMovedInputFileMattersOnlyWhereItIsNeeded) { run_test_script("moved_inputs.sh"); }

TEST(Ownership, ADirectoryOfTheFirstReleaseGetsACautiousRecord) {
  run_test_script("record_migration.sh");
}

TEST(Ownership, AResumedRunKeepsItsCheckpointInterval) { run_test_script("recorded_interval.sh"); }

}  // namespace
}  // namespace worldfarm::driver
