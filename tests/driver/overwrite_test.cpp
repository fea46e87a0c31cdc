// What a run may overwrite or remove in its directory, with and without --force.
#include <gtest/gtest.h>

#include "test_script.hpp"

namespace worldfarm::driver {
namespace {

TEST(Overwrite, AnotherWorldOrForeignFilesRequireForce) {
  run_test_script("overwrite_requires_force.sh");
}

TEST(Overwrite, ForceKeepsTheInputAndAForeignCheckpointDirectory) {
  run_test_script("force_keeps_input.sh");
}

TEST(Overwrite, ForceRemovesEveryExportOfTheOldWorld) {
  run_test_script("force_removes_exports.sh");
}

TEST(Overwrite, ForceKeepsUserFilesThatHaveTheNamesOfOutputs) {
  run_test_script("force_keeps_user_files.sh");
}

TEST(Overwrite, AnOutputKeyEditedInAFinishedManifestIsNotIgnored) {
  run_test_script("edited_manifest.sh");
}

}  // namespace
}  // namespace worldfarm::driver
