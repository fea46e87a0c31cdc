#include <gmock/gmock.h>

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "support/shell.hpp"

namespace worldfarm::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;

/// Returns the first number of the first row of `report` that starts with `label`, or NaN, which
/// fails every comparison.
double parse_metric(const std::string& report, const std::string& label) {
  const std::size_t row = report.find('\n' + label);
  if (row == std::string::npos) return NAN;
  double value = 0;
  return std::istringstream(report.substr(row + 1 + label.size())) >> value ? value : NAN;
}

/// Checks the exit status and, independently of the script's own limits, the target ranges of
/// docs/realism.md.
void expect_realistic_relief(const CommandResult& result) {
  SCOPED_TRACE(result.out + result.err);
  EXPECT_EQ(result.status, 0);
  struct Target {
    std::string label;
    double min_value, max_value;
  };
  for (const Target& target : std::vector<Target>{{"Coast dimension", 1.12, 1.25},
                                                  {"Korcak exponent", 0.38, 0.60},
                                                  {"Hack exponent", 0.50, 0.62},
                                                  {"Coast bias, axis", 0.85, 1.15},
                                                  {"Coast bias, diagonal", 0.85, 1.15},
                                                  {"Slope bias, axis", 0.85, 1.15},
                                                  {"Slope bias, diagonal", 0.85, 1.15},
                                                  {"Seam, x", 0, 1.6},
                                                  {"Lakes, % of land", 1, 4},
                                                  {"Trough between two modes", 0, 0.5}}) {
    EXPECT_THAT(parse_metric(result.out, target.label),
                AllOf(Ge(target.min_value), Le(target.max_value)))
        << target.label;
  }
}

// The metrics need several octaves of scale, so the maps cannot be much smaller than these.
TEST(Realism, SquareWorldsMeetEveryReliefTarget) {
  expect_realistic_relief(
      Sandbox().run("realism --worldfarm worldfarm --size 384x192 --seeds 9001..9003"));
}

TEST(Realism, HexWorldsMeetEveryReliefTarget) {
  expect_realistic_relief(Sandbox().run(
      "realism --worldfarm worldfarm --topology hex --size 358x206 --seeds 9001..9003"));
}

TEST(Realism, SettingsAreForwardedAndAMissedTargetGivesStatusOne) {
  // White noise has a nearly space-filling coast.
  const CommandResult result = Sandbox().run(
      "realism --worldfarm worldfarm --size 96x64 --seeds 1..2 -- --land 40 --rounds 0 "
      "--relief.method averaging --relief.passes 0");
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, ContainsRegex("Coast dimension[ 0-9.-]+to 1.25 +MISSED"));
  EXPECT_NEAR(parse_metric(result.out, "Land share"), 0.4, 0.01) << result.out;
}

TEST(Realism, EarthMeetsEveryClimateTarget) {
  const std::filesystem::path earth_directory = get_source_directory() / "../shared/earth";
  if (!std::filesystem::exists(earth_directory / "elevation_0p5deg.png"))
    GTEST_SKIP() << "no Earth data in " << earth_directory << "; see docs/realism.md";
  const Sandbox sandbox;
  std::filesystem::create_directory_symlink(earth_directory, sandbox / "earth");
  const CommandResult result = sandbox.run("realism earth --only climate --worldfarm worldfarm");
  SCOPED_TRACE(result.out + result.err);
  EXPECT_EQ(result.status, 0);
  EXPECT_GE(parse_metric(result.out, "Köppen group, all land"), 0.78);
  EXPECT_GE(parse_metric(result.out, "  the Americas (not fitted)"), 0.75);
  EXPECT_GE(parse_metric(result.out, "Rain correlation, all land"), 0.80);
}

TEST(Realism, ResamplingKeepsADiscRoundOnEveryTopology) {
  const CommandResult result = Sandbox().run(
      "PYTHONPATH=\"$WORLDFARM_SOURCE/scripts\" /usr/bin/python3 -B "
      "\"$WORLDFARM_SOURCE/tests/climate/scripts/resampled_disc.py\"");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(Realism, ADirectoryWithoutEarthDataIsRejectedWithTheMissingFileName) {
  const CommandResult result = Sandbox().run("realism .");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("elevation_0p5deg.png"));
}

}  // namespace
}  // namespace worldfarm::test
