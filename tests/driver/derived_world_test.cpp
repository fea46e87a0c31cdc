// Worlds that start from another world's state: continuation and refinement.
#include <gtest/gtest.h>

#include "test_script.hpp"

namespace worldfarm::driver {
namespace {

TEST(Continuation, EqualsASingleRunOfTheTotalRounds) { run_test_script("continuation.sh"); }

TEST(Refinement, EqualsARunWithTheSameBaseIfStoppedAfterEveryRound) {
  run_test_script("refinement_stops.sh");
}

TEST(Refinement, ManifestReproducesARepeatedOrWindowedRefinement) {
  run_test_script("refinement_manifests.sh");
}

}  // namespace
}  // namespace worldfarm::driver
