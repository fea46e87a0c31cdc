#include <array>
#include <cstddef>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "support/shell.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Settings parse_manifest(const std::string& toml) {
  return Settings::from_manifest(toml, "big.toml");
}

std::string get_manifest_error(const std::string& toml) {
  try {
    parse_manifest(toml).resolved();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Settings, SetNormalizesValues) {
  const std::vector<std::array<std::string, 3>> cases{
      {"Topology", " Iso Hex", "iso-hex"},
      {"size", "400 X 400", "400x400"},
      {"size", "400\u00d7200", "400x200"},
      {"land", "33 %", "33"},
      {"land", "33.50", "33.5"},
      {"inland_seas", "Yes", "true"},
      {"seed", "+007", "7"},
      {"time-limit", "01:30:00", "90min"},
      {"time-limit", "1H 30 min", "90min"},
      {"slurm.time", "2-00:00:00", "48h"},
      {"window", "1, 2, 3, 4", "1,2,3,4"},
      {"formats", "Map, freeciv,map,", "map,freeciv"}};
  for (const auto& [key, input, expected] : cases) {
    Settings settings;
    settings.set(key, input);
    EXPECT_EQ(settings.get_string(key), expected) << key << " = " << input;
  }
}

TEST(Settings, ManifestAcceptsBomCrlfAndMixedCase) {
  const Settings windows_style = parse_manifest(
      "\xef\xbb\xbfLand = \"40%\"\r\n\r\nSIZE = [64, 32]\r\n[FreeCiv]\r\nplayers = 4\r\n");
  EXPECT_EQ(windows_style.to_manifest(),
            parse_manifest("land=40\nsize='64x32'\nfreeciv.players=4").to_manifest());
  EXPECT_EQ(parse_manifest("time-limit = 01:00:30").get_real("time-limit"), 3630);
}

TEST(Settings, ErrorReportsLineCauseAndRemedy) {
  EXPECT_EQ(get_manifest_error("\n\n\nland = 130"),
            "big.toml:4: land = 130 is out of range; use 0 to 100");
  EXPECT_EQ(get_manifest_error("wetnes = 3"),
            "big.toml:1: wetnes is not a setting; the nearest is wetness");
  const std::vector<std::array<std::string, 2>> cases{
      {"ruleset = 'civ2'", "nearest is freeciv.ruleset"},
      {"[freeciv]\nland = 3", "nearest is land"},
      {"wrap = 'y'", "use none, x or xy"},
      {"size = 400x400", "quotes"},
      {"size = '8x8'", "out of range"},
      {"land = nan", "not a number"},
      {"seed = 1.5", "not an integer"},
      {"seed = '99999999999999999999'", "too large"},
      {"time-limit = 5", "not a duration"},
      {"land = 1\nLAND = 2", "twice"},
      {"name = 'Caf\xe9'", "UTF-8"},
      {"\xff\xfel", "UTF-16"},
      {"land\u00a0= 40", "no-break space"},
      {"land = 40\rseed = 1\r", "line ends"},
      {"```toml\nland = 40\n```", "Remove the ``` lines"},
      {"[sweep]\nformats = ['map']", "cannot be swept"},
      {"topology = 'hex'\nsize = '64x33'", "use 64x34"}};
  for (const auto& [toml, expected_message] : cases) {
    EXPECT_THAT(get_manifest_error(toml), HasSubstr(expected_message)) << toml;
  }
}

TEST(Settings, OversizedInputIsRejected) {
  EXPECT_THAT(get_manifest_error(std::string(2 << 20, '#')), HasSubstr("1 MiB"));
  EXPECT_THAT(get_manifest_error("name = '" + std::string(5000, 'a') + "'"), HasSubstr("4096"));
  for (const int depth : {4000, 100000}) {
    std::string key = "a";
    for (int i = 0; i < depth; ++i) key += ".a";
    EXPECT_THAT(get_manifest_error(key + " = 1"), HasSubstr("big.toml:1"));
  }
}

TEST(Settings, EveryKeyIsUniqueWithHelpAndANormalizedDefault) {
  std::set<std::string> names;
  for (const Key& key : get_all_keys()) {
    EXPECT_TRUE(names.insert(key.name).second) << key.name;
    EXPECT_FALSE(key.help.empty()) << key.name;
    if (key.default_value.empty()) continue;
    EXPECT_EQ(normalize_value(key, key.default_value), key.default_value);
  }
}

TEST(Settings, DefaultSizeHasTheSameAspectRatioAndAreaOnEveryTopology) {
  for (std::size_t i = 0; i < topology_names.size(); ++i) {
    Settings settings;
    settings.set("topology", topology_names[i]);
    const Size size = settings.resolved().get_size("size");
    const Point extent = Grid{size.width, size.height, Topology(i)}.extent();
    EXPECT_NEAR(extent.x / extent.y, 2, 0.02);
    EXPECT_NEAR(double(size.cell_count()) / (512 * 256), 1, 0.01);
    EXPECT_EQ(size.height % 2, 0);
  }
}

TEST(Settings, ResolvingFillsDependentDefaultsAndIsIdempotent) {
  const Settings first = parse_manifest("extended = true\nsize = '40x96'").resolved();
  EXPECT_EQ(first.get_string("topology"), "iso-hex");
  EXPECT_EQ(first.get_string("freeciv.ruleset"), "hh");
  EXPECT_EQ(first.get_string("base"), "40x96");
  EXPECT_EQ(first.get_integer("rounds"), 96);
  EXPECT_EQ(parse_manifest(first.to_manifest()).resolved().to_manifest(), first.to_manifest());
  EXPECT_EQ(parse_manifest("base = '64x32'").resolved().get_integer("rounds"), 64);
  EXPECT_NE(Settings().resolved().get_string("seed"), Settings().resolved().get_string("seed"));
}

TEST(Settings, IdentityUsesOnlyWorldKeysAndManifestOmitsInvocationKeys) {
  const auto compute_identity_with = [](const std::string& extra_toml) {
    return parse_manifest("seed = 1\n" + extra_toml).resolved().compute_identity();
  };
  EXPECT_EQ(compute_identity_with(""),
            compute_identity_with("name = 'Other'\nland = 33.0\nformats = []\nstop-after = 3"));
  EXPECT_NE(compute_identity_with(""), compute_identity_with("land = 34"));
  EXPECT_FALSE(
      parse_manifest(parse_manifest("stop-after = 3").to_manifest()).is_explicit("stop-after"));
}

TEST(Settings, LargeRealsAreStoredInFixedNotation) {
  EXPECT_THAT(parse_manifest("relief.scale = 1e5").to_manifest(), HasSubstr("\nscale = 100000\n"));
}

TEST(Settings, ExportOptionsReflectTheOutputKeys) {
  const formats::ExportOptions options = parse_manifest(
      "size = '64x32'\nwindow = '1,2,3,4'\ntiles.magnify = 3\n"
      "map = {style = 'fantasy', labels = 'none', pixels = 500, starts = true}\n"
      "height-tiles = {side = 33, type = 'r16'}\n"
      "mesh = {side = 16, shape = 'globe', exaggeration = 2.5}");
  EXPECT_EQ(options.region.world_size, Size(64, 32));
  EXPECT_EQ(options.region.window, Box(1, 2, 3, 4));
  EXPECT_EQ(options.map.style, formats::MapStyle::fantasy);
  EXPECT_EQ(options.map.labels, formats::MapLabels::none);
  EXPECT_EQ(options.map.long_side_pixels, 500);
  EXPECT_TRUE(options.map.show_start_positions);
  EXPECT_EQ(options.map_tiles.min_pixels_per_cell, 3);
  EXPECT_EQ(options.height_tiles.samples_per_side, 33);
  EXPECT_EQ(options.height_tiles.type, formats::HeightTileType::r16);
  EXPECT_EQ(options.mesh.max_quads_per_side, 16);
  EXPECT_EQ(options.mesh.shape, formats::MeshShape::globe);
  EXPECT_EQ(options.mesh.vertical_exaggeration, 2.5);
}

TEST(Settings, ExportOptionsNeedNeitherResolvedSettingsNorFiles) {
  const formats::ExportOptions options =
      parse_manifest("relief.file = 'absent.png'\nfreeciv.mapping = 'absent.toml'");
  EXPECT_EQ(options.name, "World");
  EXPECT_FALSE(options.region.window);
}

TEST(Settings, PathIsRelativeToItsManifest) {
  const test::Sandbox sandbox;
  sandbox.write("inner/m.toml", "relief.file = 'heights.png'");
  EXPECT_EQ(Settings::from_file(sandbox / "inner/m.toml").get_string("relief.file"),
            sandbox / "inner/heights.png");
}

TEST(Settings, SweepsAndListsWithCommasRoundTrip) {
  const Settings original = parse_manifest(
      "[slurm]\noptions = ['--nodelist=a,b', '--qos=x']\n[sweep]\nland = [25, '33%', 25]\n"
      "relief.method = ['Noise', 'blend']");
  const Settings reparsed = parse_manifest(original.to_explicit_manifest());
  EXPECT_THAT(reparsed.get_list("slurm.options"), ElementsAre("--nodelist=a,b", "--qos=x"));
  EXPECT_THAT(reparsed.sweep.at("land"), ElementsAre("25", "33"));
  EXPECT_THAT(reparsed.sweep.at("relief.method"), ElementsAre("noise", "blend"));
}

TEST(Settings, AnyUtf8NameRoundTrips) {
  const std::vector<std::string> fragments{"a",      " ",    "\"",         "'",   "\\",
                                           "\n",     "\t",   "\r",         "#",   "\u00e9",
                                           "\u4e16", "\x7f", "\U0001F30D", "\x01"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string name;
    for (int i = 0; i < trial % 9; ++i) name += fragments[random() % fragments.size()];
    Settings settings;
    settings.set("name", name);
    EXPECT_EQ(parse_manifest(settings.to_manifest()).get_string("name"), name);
  }
  EXPECT_THROW(Settings().set("name", "Caf\xe9 noir"), UsageError);
}

TEST(Settings, MutatedManifestIsRejectedOrRoundTrips) {
  const std::string valid = parse_manifest("seed = 1").resolved().to_manifest() +
                            "[slurm]\ntime = '1-02:00:00'\n[sweep]\nhills = [1, 2.5]\n";
  constexpr std::string_view characters = "0123456789.,x%-+e\"'[]=\n :";
  std::mt19937 random(2);
  int accepted_count = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string mutated = valid;
    mutated[random() % mutated.size()] = characters[random() % characters.size()];
    std::string serialized;
    try {
      serialized = parse_manifest(mutated).to_explicit_manifest();
      ++accepted_count;
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), AllOf(HasSubstr("big.toml:"), HasSubstr(": ")));
    }
    ASSERT_EQ(parse_manifest(serialized).to_explicit_manifest(), serialized) << mutated;
  }
  EXPECT_GT(accepted_count, 100);
}

}  // namespace
}  // namespace worldfarm
