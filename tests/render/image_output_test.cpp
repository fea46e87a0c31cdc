// The image files that the worldfarm program writes.
#include <gmock/gmock.h>

#include <string>

#include "support/shell.hpp"
#include "worldfarm/execution/simd.hpp"
#include "worldfarm/render/image.hpp"

namespace worldfarm::test {
namespace {

using testing::HasSubstr;

class ImageInvariance : public testing::TestWithParam<InstructionSet> {};

TEST_P(ImageInvariance, MatchesBaselineOnOneThread) {
  const std::string instruction_set(get_instruction_set_name(GetParam()));
  if (GetParam() > get_instruction_set()) GTEST_SKIP() << instruction_set << " is not available";
  const std::string thread_count = GetParam() == InstructionSet::avx2 ? "3" : "2";
  const Sandbox sandbox;
  const std::string listing = sandbox.expect_script_passes(
      "render/scripts/compare_instruction_set.sh", {instruction_set, thread_count});
  for (const char* stem :
       {"relief", "plates", "temperature", "rain", "koppen", "basins", "normal", "weight-rock"}) {
    EXPECT_THAT(listing, HasSubstr(std::string(stem) + ".png"));
  }
  EXPECT_EQ(render::decode_png(sandbox.read("expected/atlas/map.png")).height, 300);
  EXPECT_GT(render::decode_png(sandbox.read("expected/atlas/layers/koppen.png")).height, 340)
      << "the legend is missing";
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, ImageInvariance,
                         testing::Values(InstructionSet::baseline, InstructionSet::avx2,
                                         InstructionSet::avx512),
                         [](const auto& test) {
                           return std::string(get_instruction_set_name(test.param));
                         });

TEST(ImageOutput, RendersExtremeWorlds) {
  for (const std::string world_flags :
       {"--size 16x16 --land 0", "--size 16x16 --land 100 --wrap xy",
        "--size 16x600 --topology hex", "--size 600x16 --topology iso-hex --wrap none"}) {
    const CommandResult result = Sandbox().run(
        "worldfarm run --seed 1 --rounds 4 --out w --formats map,layers,textures "
        "--map.style fantasy --map.starts --map.pixels 200 " +
        world_flags);
    EXPECT_EQ(result.status, 0) << world_flags << result.err;
  }
}

TEST(ImageOutput, ReportsTitleWithMissingGlyphs) {
  const CommandResult result = Sandbox().run(
      "worldfarm run --size 32x32 --out w --formats map --map.style fantasy --name 世界");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("no title"));
}

TEST(ImageOutput, TimeLapseIsALoopingGif) {
  Sandbox().expect_script_passes("render/scripts/time_lapse.sh");
}

}  // namespace
}  // namespace worldfarm::test
