// Loading of scenario files.
#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>

#include "scenario_support.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

std::string make_small_scenario(const std::string& manifest = "") {
  const Settings settings = make_settings("seed = 1\nsize = '24x20'\nland = 50\n" + manifest);
  const World world = make_world(recipe_of(settings));
  return export_scenario(MemoryView(world), settings);
}

driver::StoredWorld load_text(const std::string& text) {
  const Sandbox sandbox;
  sandbox.write("map.sav", text);
  return driver::open_scenario(sandbox / "map.sav");
}

void expect_same_map(const std::string& text, const driver::StoredWorld& world) {
  const ParsedScenario before(text), after(export_scenario(*world.view, world.summary.settings));
  ASSERT_EQ(after.grid, before.grid);
  EXPECT_TRUE(after.terrain == before.terrain);
  EXPECT_EQ(after.count_tiles([&](Cell c) { return after.has_river(c) != before.has_river(c); }),
            0);
  EXPECT_GE(after.starts.size(), 5U);
}

TEST(ScenarioImport, PreservesTerrainAndRiversOfEveryFreecivScenario) {
  const Sandbox sandbox;
  int map_count = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(freeciv_data_directory / "scenarios")) {
    SCOPED_TRACE(entry.path());
    EXPECT_TRUE(formats::is_scenario(entry.path()));
    const std::string text = sandbox.run("zcat " + entry.path().string()).out;
    if (text.find("\nt0000=") == std::string::npos) {
      EXPECT_THAT([&] { driver::open_scenario(entry.path()); },
                  testing::ThrowsMessage<UsageError>(HasSubstr("there is no map")));
      continue;
    }
    expect_same_map(text, driver::open_scenario(entry.path()));
    ++map_count;
  }
  EXPECT_GE(map_count, 10);
}

TEST(ScenarioImport, PreservesGridAndRulesetOfExportedScenarios) {
  const std::array<const char*, 4> rulesets{"'civ1'", "'alien-3.2'", "'civ2'",
                                            "'hh'\nextended = true"};
  for (int combination = 0; combination < 12; ++combination) {
    const std::string text = make_small_scenario(std::format(
        "topology = '{}'\nwrap = '{}'\nfreeciv.ruleset = {}", topology_names[combination / 3],
        wrap_names[combination % 3], rulesets[combination % 4]));
    const driver::StoredWorld world = load_text(text);
    EXPECT_EQ(world.view->grid(), (Grid{24, 20, Topology(combination / 3), Wrap(combination % 3)}));
    expect_same_map(text, world);
  }
}

TEST(ScenarioImport, SupportsRenderingStatisticsAndRulesetConversion) {
  const Sandbox sandbox;
  const std::string italy = (freeciv_data_directory / "scenarios/italy.sav.gz").string();
  const std::string output =
      sandbox.expect_script_passes("freeciv/scripts/convert_ruleset.sh", {italy});
  EXPECT_THAT(output, HasSubstr("longest_river_km"));
  EXPECT_THAT(sandbox.read("w/world.sav"), HasSubstr("rulesetdir=\"civ1\""));
  EXPECT_FALSE(
      formats::read_scenario_manifest(sandbox / "w/world.sav"));  // no manifest reproduces it
}

TEST(ScenarioImport, ReadsEveryEncodingAndRejectsTruncatedFiles) {
  const Sandbox sandbox;
  const std::string text = make_small_scenario(), digest = load_text(text).summary.digest;
  sandbox.write("map", text);
  for (const std::string filter_command :
       {"gzip", "xz", "bzip2", "zstd", "sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/'"}) {
    ASSERT_EQ(
        sandbox.run(filter_command + " <map >complete && head -c 600 complete >truncated").status,
        0)
        << filter_command;
    EXPECT_TRUE(formats::is_scenario(sandbox / "complete")) << filter_command;
    EXPECT_TRUE(formats::read_scenario_manifest(sandbox / "complete")) << filter_command;
    EXPECT_EQ(driver::open_scenario(sandbox / "complete").summary.digest, digest) << filter_command;
    EXPECT_THROW(driver::open_scenario(sandbox / "truncated"), UsageError) << filter_command;
  }
}

TEST(ScenarioImport, RequiresOnlyTheExtraLayersWithRivers) {
  const std::string text = make_small_scenario();
  EXPECT_EQ(load_text(text.substr(0, text.find("e01_0000"))).summary.digest,
            load_text(text).summary.digest);
  EXPECT_THROW(load_text(text.substr(0, text.find("e00_0000"))), UsageError);
}

TEST(ScenarioImport, ReportsTheLineOfEachError) {
  const std::string text = make_small_scenario();
  const auto expect_error = [&](const std::string& marker, std::size_t length,
                                const std::string& replacement, const std::string& cause) {
    const std::size_t offset = text.find(marker) + marker.size();
    const auto line = 1 + std::count(text.begin(), text.begin() + std::ptrdiff_t(offset), '\n');
    EXPECT_THAT([&] { load_text(std::string(text).replace(offset, length, replacement)); },
                testing::ThrowsMessage<UsageError>(
                    AllOf(HasSubstr(std::format("map.sav:{}: ", line)), HasSubstr(cause))));
  };
  expect_error("t0007=\"", 1, "", "has 23 characters");
  expect_error("t0007=\"", 1, "?", "'?' is not a terrain identifier");
  expect_error("t0007=\"", 25, "gggg", "no closing quote");
  expect_error("t0007=\"", std::string::npos, "gg", "no closing quote");
  expect_error("t0007", 1, " ", "neither key=value");
  expect_error("e01_0003=\"", 1, "x", "not a hex digit");
  expect_error("\"ysize\",", 2, "2000000000", "outside Freeciv's limits");
  expect_error("\"topology\",\"", 5, "ROUND", "ROUND");
}

TEST(ScenarioImport, ReportsEmptyFilesAndCrLineEndings) {
  std::string text = make_small_scenario();
  std::ranges::replace(text, '\n', '\r');
  EXPECT_THAT([&] { load_text(text); },
              testing::ThrowsMessage<UsageError>(HasSubstr("line endings")));
  EXPECT_THAT([] { load_text(""); }, testing::ThrowsMessage<UsageError>(HasSubstr("is empty")));
}

TEST(ScenarioImport, ScenarioWithoutManifestIsRejectedAsSettings) {
  const Sandbox sandbox;
  const std::string text = make_small_scenario();
  sandbox.write("map.sav", text.substr(text.find("[scenario]")));
  EXPECT_THAT([&] { Settings::from_file(sandbox / "map.sav"); },
              testing::ThrowsMessage<UsageError>(HasSubstr("give it to worldfarm export")));
}

TEST(ScenarioImport, CorruptedFileLoadsOrThrowsUsageError) {
  const std::string text = make_small_scenario();
  constexpr std::string_view characters = "\"\\\n,={}[]$_(;0 9-g\xff";
  const Sandbox sandbox;
  int rejected_count = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Random random = Random(trial, "damage");
    std::string corrupted = text;
    for (int sample = 0; sample <= 4 * (trial % 3); sample += 4) {
      const auto offset = std::size_t(random.uniform_int(sample, std::ssize(corrupted)));
      corrupted.replace(offset, random.uniform_int(sample + 1, trial % 5 == 0 ? 200 : 2),
                        random.uniform_int(sample + 2, 2),
                        characters[random.uniform_int(sample + 3, characters.size())]);
    }
    sandbox.write("map.sav", corrupted);
    try {
      driver::open_scenario(sandbox / "map.sav");
    } catch (const UsageError& error) {
      ASSERT_THAT(error.what(), testing::ContainsRegex("map.sav:[1-9][0-9]*: ")) << trial;
      ++rejected_count;
    }
  }
  EXPECT_GT(rejected_count, 500);
}

}  // namespace
}  // namespace worldfarm::test
