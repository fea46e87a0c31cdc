// Plays scenarios in the Freeciv server, and checks them against its ruleset files.
#include <array>
#include <format>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/freeciv/ruleset.hpp"
#include "scenario_support.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::test {
namespace {

void expect_playable(const Sandbox& sandbox, const std::string& flags, int turn_count = 1,
                     const std::string& file = "world.sav") {
  const CommandResult result =
      sandbox.run("worldfarm run --seed 3 --formats freeciv --out w " + flags);
  ASSERT_EQ(result.status, 0) << flags << '\n' << result.out << result.err;
  const CommandResult check = sandbox.run(std::format("freeciv-check w/{} {}", file, turn_count));
  EXPECT_EQ(check.status, 0) << flags << '\n' << check.out << check.err;
}

TEST(Server, PlaysEveryTopologyAndWrap) {
  for (const std::string_view topology : topology_names) {
    for (const std::string_view wrap : wrap_names) {
      expect_playable({}, std::format("--size 40x40 --topology {} --wrap {}", topology, wrap));
    }
  }
}

TEST(Server, StartsAGameOnAnyLandAndClimate) {
  for (const char* flags :
       {"--size 16x16", "--size 16x16 --land 5 --warmth 0 --wetness 0",
        "--size 48x32 --land 5 --warmth 100 --wetness 100", "--size 48x32 --land 95 --warmth 0",
        "--size 48x32 --land 100 --warmth 100 --wetness 0 --hills 100"}) {
    expect_playable({}, flags);
  }
}

TEST(Server, LoadsLongNamesAndSpecialCharacters) {
  std::string long_name = "--size 24x24 --name ";
  for (int i = 0; i < 128; ++i) long_name += "é";
  expect_playable({}, long_name);
  const Sandbox sandbox;
  expect_playable(sandbox, R"(--size 24x24 --name $'Zo\u00eb\'s "Île"; #1 {x} C:\\')");
  const CommandResult rerun =
      sandbox.run("worldfarm run w/world.sav --out again && cmp w/world.sav again/world.sav");
  EXPECT_EQ(rerun.status, 0) << rerun.out << rerun.err;
  EXPECT_THAT(sandbox.read("w/world.sav"), HasSubstr(R"(\"Île\"; #1 {x} C:∖")"));
}

TEST(Server, LoadsCompressedAndDownsampledScenarios) {
  expect_playable({}, "--size 32x32 --freeciv.compress gz", 1, "world.sav.gz");
  expect_playable({}, "--size 96x64 --topology hex --freeciv.size 37x26 --freeciv.compress xz", 1,
                  "world.sav.xz");
}

TEST(Server, PlaysACustomRuleset) {
  const Sandbox sandbox;
  sandbox.write("mine.toml",
                "ruleset = 'civ2'\nlike = 'classic'\n[terrain]\nlake = 'ocean'\n"
                "deep_ocean = 'ocean'\ninaccessible = 'glacier'\n");
  expect_playable(sandbox, "--size 32x32 --freeciv.mapping mine.toml");
  EXPECT_THAT(sandbox.read("w/world.sav"), HasSubstr("rulesetdir=\"civ2\""));
}

class ShippedRuleset : public testing::TestWithParam<std::string> {};

/// A ruleset's terrain file. A section is looked up by its prefix and its rule name.
class TerrainRulesFile {
 public:
  explicit TerrainRulesFile(const std::string& ruleset)
      : text_(read_file(freeciv_data_directory / ruleset / "terrain.ruleset", 1 << 20)) {
    for (auto offset = text_.find("\n["); offset != std::string::npos;
         offset = text_.find("\n[", offset + 1)) {
      sections_.push_back(
          std::string_view(text_).substr(offset + 2, text_.find(']', offset) - offset - 2));
    }
    file_ = std::make_unique<SectionFile>(text_, ruleset, sections_);
  }

  std::vector<std::string> find_rule_values(std::string_view prefix, const std::string& name,
                                            const char* key) const {
    for (const std::string_view section : sections_) {
      for (const char* name_key : {"rule_name", "name", "extra"}) {
        const std::vector<std::string> names = get_values(section, name_key);
        if (!section.starts_with(prefix) || names.empty()) continue;
        if (names[0].substr(names[0].find(':') + 1) == name) return get_values(section, key);
      }
    }
    ADD_FAILURE() << "the ruleset has no " << prefix << name;
    return {};
  }

  std::array<int, 3> get_yield(std::string_view prefix, const std::string& name) const {
    const auto get_component = [&](const char* key) {
      const std::vector<std::string> matches = find_rule_values(prefix, name, key);
      return matches.empty() ? 0 : std::stoi(matches[0]);
    };
    return {get_component("food"), get_component("shield"), get_component("trade")};
  }

 private:
  std::vector<std::string> get_values(std::string_view section, const char* key) const {
    std::vector<std::string> texts;
    if (const auto* entry = file_->find(section, key)) {
      for (const auto& value : entry->front()) texts.push_back(value.unescape());
    }
    return texts;
  }

  std::string text_;
  std::vector<std::string_view> sections_;
  std::unique_ptr<SectionFile> file_;
};

TEST_P(ShippedRuleset, PlaysTwentyTurnsWithExtrasOnlyOnAllowedTerrain) {
  using testing::Contains;
  const Sandbox sandbox;
  expect_playable(
      sandbox,
      "--size 48x64 --topology iso-hex --freeciv.resources 20 --freeciv.ruleset " + GetParam(), 20);
  const TerrainRulesFile installed_rules(GetParam());
  const ParsedScenario map(sandbox.read("w/world.sav"));
  std::set<std::pair<std::string, std::string>> pairs;
  for (std::size_t i = 0; i < map.terrain.size(); ++i) {
    for (const std::string& extra : map.extras[i]) pairs.emplace(map.terrain[i], extra);
  }
  EXPECT_GT(pairs.size(), 8U);
  for (const auto& [terrain, extra] : pairs) {
    if (extra.ends_with("River")) {
      EXPECT_THAT(installed_rules.find_rule_values("terrain_", terrain, "flags"),
                  Contains("CanHaveRiver"))
          << terrain;
    } else if (extra != "Hut") {
      EXPECT_THAT(installed_rules.find_rule_values("terrain_", terrain, "resources"),
                  Contains(extra))
          << terrain;
    }
  }
  for (const Cell start : map.starts) {
    EXPECT_THAT(installed_rules.find_rule_values("terrain_", map.get_terrain(start), "flags"),
                Not(Contains("NoCities")));
  }
}

TEST_P(ShippedRuleset, HasTheYieldsUsedToScoreStarts) {
  const TerrainRulesFile installed_rules(GetParam());
  const auto ruleset = formats::freeciv::load_ruleset({.ruleset = GetParam()});
  const auto to_array = [](formats::freeciv::Yield y) {
    return std::array{y.food, y.shields, y.trade};
  };
  for (const auto& terrain : ruleset.terrains) {
    if (terrain.name.empty()) continue;
    EXPECT_EQ(to_array(terrain.yield), installed_rules.get_yield("terrain_", terrain.name))
        << terrain.name;
    for (const std::uint8_t i : terrain.resources) {
      const auto& resource = ruleset.resources[i];
      EXPECT_EQ(to_array(resource.yield), installed_rules.get_yield("resource_", resource.name))
          << resource.name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Server, ShippedRuleset,
                         testing::Values("civ2civ3", "classic", "multiplayer", "sandbox",
                                         "experimental", "civ1", "civ2", "alien"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace worldfarm::test
