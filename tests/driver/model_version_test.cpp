// Worlds and checkpoints of other model versions.
#include <gtest/gtest.h>

#include "test_script.hpp"

namespace worldfarm::driver {
namespace {

TEST(ModelVersion, AnotherModelsWorldIsUsableButRegeneratingItRequiresNewModel) {
  run_test_script("other_model.sh");
}

TEST(ModelVersion, OnlyRefinedWorldsOfModelOneRequireNewModel) { run_test_script("model_one.sh"); }

TEST(ModelVersion, NewModelKeepsTheOldModelsOutputsWithoutForce) {
  run_test_script("new_model_keeps_outputs.sh");
}

}  // namespace
}  // namespace worldfarm::driver
