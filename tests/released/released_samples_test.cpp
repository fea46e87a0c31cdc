// Everything that a release has stored stays usable. README.md describes the archives.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/shell.hpp"

namespace worldfarm {
namespace {

std::vector<std::string> list_released_versions() {
  constexpr std::string_view extension = ".tar.xz";
  std::vector<std::string> versions;
  for (const auto& entry :
       std::filesystem::directory_iterator(test::get_source_directory() / "tests/released")) {
    const std::string name = entry.path().filename();
    if (name.ends_with(extension)) versions.emplace_back(name, 0, name.size() - extension.size());
  }
  std::ranges::sort(versions);
  return versions;
}

class ReleasedSamples : public testing::TestWithParam<std::string> {
 protected:
  static void run_script(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), GetParam());
    test::Sandbox().expect_script_passes("released/scripts/" + name, arguments);
  }
};

TEST_P(ReleasedSamples, AFinishedWorldIsExportedServedAndRefined) {
  run_script("finished_world.sh", {"finished"});
}

TEST_P(ReleasedSamples, ARefinedWorldIsExportedServedAndRefined) {
  run_script("finished_world.sh", {"refined"});
}

TEST_P(ReleasedSamples, AWindowIsExportedServedAndRefined) {
  run_script("finished_world.sh", {"window"});
}

TEST_P(ReleasedSamples, AStoppedRunResumesFromItsRoundOnOneRank) {
  run_script("stopped_run.sh", {"stopped", "60", "finished", "1"});
}

TEST_P(ReleasedSamples, AStoppedRunResumesFromItsRoundOnThreeRanks) {
  run_script("stopped_run.sh", {"stopped", "60", "finished", "3"});
}

TEST_P(ReleasedSamples, AStoppedRefinementIsFinishedOnOneRank) {
  run_script("stopped_run.sh", {"stopped-refinement", "108", "refined", "1"});
}

TEST_P(ReleasedSamples, AStoppedRefinementIsFinishedOnThreeRanks) {
  run_script("stopped_run.sh", {"stopped-refinement", "108", "refined", "3"});
}

TEST_P(ReleasedSamples, EveryStoredWorldOfALibraryIsListedExportedAndRefined) {
  run_script("library.sh", {"library", "1"});
}

TEST_P(ReleasedSamples, EveryRowOfAStatisticsLibraryIsListed) {
  run_script("library.sh", {"library-stats", "0"});
}

INSTANTIATE_TEST_SUITE_P(Release, ReleasedSamples, testing::ValuesIn(list_released_versions()),
                         [](const testing::TestParamInfo<std::string>& version) {
                           std::string name = version.param;
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

}  // namespace
}  // namespace worldfarm
