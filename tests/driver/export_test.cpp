// The export command.
#include <gtest/gtest.h>

#include "test_script.hpp"

namespace worldfarm::driver {
namespace {

TEST(Export, WritesIdenticalFilesAndOverwritesDifferentOnesOnlyWithForce) {
  run_test_script("export_overwrite.sh");
}

TEST(Export, OutputsAreIndependentOfRankAndThreadCounts) {
  run_test_script("export_invariance.sh");
}

TEST(Export, AWindowEqualsTheSameRegionOfTheFullMap) { run_test_script("export_window.sh"); }

TEST(Export, AFailedFormatAffectsNeitherTheWorldNorOtherFormats) {
  run_test_script("failed_format.sh");
}

}  // namespace
}  // namespace worldfarm::driver
