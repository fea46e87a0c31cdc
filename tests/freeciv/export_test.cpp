// Start positions, resources, downsampling and option checks of exported scenarios.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <map>
#include <string>
#include <vector>

#include "scenario_support.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only on allocation failure
const std::string game_size_manifest = "size = '64x128'\ntopology = 'iso-hex'\n";

struct GeneratedWorld {
  explicit GeneratedWorld(const std::string& manifest)
      : settings(make_settings(manifest)), world(make_world(recipe_of(settings))) {}
  ParsedScenario export_and_parse(std::string* log = nullptr) const {
    return ParsedScenario(export_scenario(MemoryView(world), settings, log), world.grid().topology,
                          world.grid().wrap);
  }
  Settings settings;
  World world;
};

/// A shallow sea with grassland on `boxes`.
World make_islands(const std::vector<Box>& boxes, Size size = {96, 48}) {
  World world = World::make_zeroed(DomainDecomposition({size.width, size.height}));
  world.terrain.fill(Terrain::ocean);
  world.cover.fill(Cover::ocean);
  for (const Box& box : boxes) {
    for_cells_serial(box, [&](int x, int y) {
      world.terrain(x, y) = Terrain::grassland;
      world.cover(x, y) = Cover::land;
    });
  }
  return world;
}

ParsedScenario export_and_parse(const World& world, const std::string& options,
                                std::string* log = nullptr) {
  const Settings settings = make_settings("seed = 1\n[freeciv]\n" + options);
  return ParsedScenario(export_scenario(MemoryView(world), settings, log), Topology::square);
}

double compute_distance(const Grid& grid, Cell a, Cell b) {
  const Point offset = grid.compute_displacement(grid.get_position(a), grid.get_position(b));
  return std::hypot(offset.x, offset.y);
}

TEST(Starts, AreSpacedAndFairInNineOfTenWorlds) {
  int fair_world_count = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    const GeneratedWorld generated(game_size_manifest +
                                   std::format("seed = {}\nfreeciv.players = 8", seed));
    const formats::StartPositions starts =
        formats::compute_start_positions(MemoryView(generated.world), generated.settings);
    ASSERT_EQ(starts.cells.size(), 8U);
    EXPECT_EQ(starts.cells, generated.export_and_parse().starts);
    for (const Cell a : starts.cells) {
      for (const Cell b : starts.cells) {
        EXPECT_TRUE(a == b || compute_distance(generated.world.grid(), a, b) >= 6);
      }
    }
    fair_world_count += starts.fairness >= 0.85 ? 1 : 0;
  }
  EXPECT_GE(fair_world_count, 18);
}

TEST(Starts, AvoidBarrenTerrainAndSmallIslands) {
  World world = make_islands({{4, 4, 60, 40}, {80, 20, 3, 3}});
  for_cells_serial({4, 4, 25, 40}, [&](int x, int y) {
    if (x % 4 != 0 || y % 4 != 0) world.terrain(x, y) = Terrain::desert;
  });
  const ParsedScenario map = export_and_parse(world, "players = 6");
  ASSERT_EQ(map.starts.size(), 6U);
  for (const Cell start : map.starts) EXPECT_TRUE((Box{29, 4, 35, 40}.contains(start)));
}

TEST(Starts, FollowTheStartPolicy) {
  const std::vector<Box> landmasses{{2, 4, 30, 40}, {38, 4, 24, 40}, {68, 4, 20, 40}};
  const World world = make_islands(landmasses);
  std::string log;
  const auto count_starts = [&](const std::string& options) {
    std::vector<int> counts(landmasses.size());
    for (const Cell start : export_and_parse(world, options, &log).starts) {
      for (std::size_t i = 0; i < landmasses.size(); ++i) {
        counts[i] += landmasses[i].contains(start) ? 1 : 0;
      }
    }
    return counts;
  };
  using testing::ElementsAre, testing::Gt;
  EXPECT_THAT(count_starts("players = 9"), ElementsAre(Gt(0), Gt(0), Gt(0)));
  EXPECT_THAT(count_starts("players = 9\nstarts = 'one-continent'"), ElementsAre(9, 0, 0));
  EXPECT_THAT(count_starts("players = 9\nstarts = 'new-world'"), ElementsAre(Gt(0), 0, Gt(0)));
  EXPECT_THAT(count_starts("starts = 'continent-each'"), ElementsAre(1, 1, 1));
  EXPECT_THAT(count_starts("starts = 'server'"), ElementsAre(0, 0, 0));
  EXPECT_THAT(log, Not(HasSubstr("only")));
  EXPECT_THAT(count_starts("players = 5\nstarts = 'continent-each'"), ElementsAre(1, 1, 1));
  EXPECT_THAT(log, HasSubstr("room for only 3 of 5 players"));
}

TEST(Starts, WarnWhenTheMapCannotSatisfyTheRequest) {
  std::string log;
  const World small_island = make_islands({{4, 4, 12, 12}});
  const auto start_count = export_and_parse(small_island, "players = 100", &log).starts.size();
  EXPECT_THAT(log, HasSubstr(std::format("room for only {} of 100", start_count)));
  EXPECT_EQ(formats::compute_start_positions(MemoryView(small_island),
                                             make_settings("freeciv.players = 100"))
                .fairness,
            0);
  export_and_parse(small_island, "players = 2\nstarts = 'new-world'", &log);
  EXPECT_THAT(log, HasSubstr("no second continent"));
  EXPECT_TRUE(export_and_parse(make_islands({}), "", &log).starts.empty());
  EXPECT_THAT(log, HasSubstr("no land"));
}

TEST(Resources, MatchRequestedCountsAndHutsAvoidStarts) {
  const World world = make_islands({{4, 4, 50, 40}});
  const ParsedScenario map = export_and_parse(world, "resources = 25\nhuts = 5");
  EXPECT_EQ(map.count_tiles([&](Cell c) { return map.has_extra(c, "Resources"); }), 500);
  EXPECT_EQ(map.count_tiles([&](Cell c) { return map.has_extra(c, "Hut"); }), 100);
  ASSERT_FALSE(map.starts.empty());
  for (const Cell start : map.starts) {
    EXPECT_EQ(map.count_tiles([&](Cell c) {
      return map.has_extra(c, "Hut") && compute_distance(map.grid, c, start) < 2.3;
    }),
              0);
  }
  const ParsedScenario empty_map = export_and_parse(world, "resources = 0\nhuts = 0");
  EXPECT_EQ(empty_map.count_tiles(
                [&](Cell c) { return !empty_map.extras[empty_map.grid.index(c)].empty(); }),
            0);
}

TEST(Resources, FavorTheirDeposits) {
  // The western half of each terrain band has the deposit that favors its resources.
  World world = make_islands({{0, 0, 200, 60}}, {200, 80});
  for_cells_serial(world.grid().box(), [&](int x, int y) {
    const bool is_west = x < 100;
    if (y < 60) world.terrain(x, y) = y < 20 ? Terrain::mountains : Terrain::desert;
    if (is_west && y < 40) world.landform(x, y) = y < 20 ? Landform::young_range : Landform::basin;
    if (is_west && y >= 40 && y < 60 && y % 3 == 0) world.river(x, y) = River::river;
    if (y >= 60) world.elevation(x, y) = is_west ? -80 : -1500;
  });
  const ParsedScenario map = export_and_parse(world, "");
  for (const char* resource : {"Gold", "Iron", "Oil", "Oasis", "Fish"}) {
    const auto count_in_half = [&](int half) {
      return map.count_tiles(
          [&](Cell c) { return c.x / 100 == half && map.has_extra(c, resource); });
    };
    EXPECT_GT(count_in_half(0), 2.5 * count_in_half(1) + 10) << resource;
  }
}

TEST(Downsampling, PreservesCoastsRangesAndConnectedRivers) {
  for (const char* topology : {"square", "iso", "hex", "iso-hex"}) {
    GeneratedWorld generated(
        std::format("seed = 2\nsize = '160x160'\nrounds = 60\ntopology = '{}'", topology));
    const ParsedScenario full_resolution = generated.export_and_parse();
    for (const char* size : {"54x52", "157x158"}) {
      SCOPED_TRACE(std::format("{} {}", topology, size));
      generated.settings.set("freeciv.size", size);
      std::string log;
      const ParsedScenario map = generated.export_and_parse(&log);
      EXPECT_THAT(log, HasSubstr(std::format("downsampled to {}", size)));
      const auto get_source_cell = [&](Cell c) {
        return Cell{(2 * c.x + 1) * 80 / map.grid.width, (2 * c.y + 1) * 80 / map.grid.height};
      };
      const auto tile_count = double(map.grid.cell_count());
      EXPECT_GT(map.count_tiles([&](Cell c) {
        return map.is_water(c) == full_resolution.is_water(get_source_cell(c));
      }),
                0.9 * tile_count);
      const double land_count = map.count_tiles([&](Cell c) { return !map.is_water(c); });
      EXPECT_NEAR(
          map.count_tiles([&](Cell c) { return map.get_terrain(c) == "Mountains"; }) / land_count,
          0.1, 0.01);
      EXPECT_NEAR(map.count_tiles([&](Cell c) { return map.has_river(c); }) / land_count, 0.09,
                  0.06);
      const auto has_no_outlet = [&](Cell c) {
        if (!map.has_river(c)) return false;
        const auto river = map.flood_fill(c, map.grid.neighborhood().cardinal_count,
                                          [&](Cell n) { return map.has_river(n); });
        return std::ranges::none_of(river, [&](std::int64_t i) {
          const Cell end = map.grid.cell(i);
          return map.is_water(end) || (map.get_terrain(end) == "Desert" && !map.has_river(end));
        });
      };
      EXPECT_EQ(map.count_tiles(has_no_outlet), 0);
    }
  }
}

TEST(Downsampling, ReducesAnOversizedWorldToFreecivLimits) {
  std::string log;
  const ParsedScenario map =
      export_and_parse(make_islands({{1000, 2, 3000, 20}}, {5000, 24}), "", &log);
  EXPECT_LE(map.grid.width, 4094);
  EXPECT_GE(map.grid.width, 4090);
  EXPECT_THAT(log, HasSubstr("the largest size that Freeciv loads"));
}

void expect_rejected(const std::string& manifest, const std::string& message) {
  EXPECT_THAT([&] { make_settings(manifest); },
              testing::ThrowsMessage<UsageError>(HasSubstr(message)));
}

TEST(FreecivSettings, AreRejectedWithTheCause) {
  expect_rejected("extended = true\nfreeciv.ruleset = 'classic'", "classic lacks");
  expect_rejected("freeciv.size = '600x100'", "larger than");
  expect_rejected("size = '8192x4096'\nfreeciv.size = '2048x1024'", "limits");
  expect_rejected("topology = 'hex'\nfreeciv.size = '40x41'", "odd height");
  const Sandbox sandbox;
  for (const auto& [mapping, message] : std::map<std::string, std::string>{
           {"like = 'classic'", "names no ruleset"},
           {"ruleset = 'x'\nterrain.hils.city = true", "m.toml:2: unknown name \"hils\""},
           {"ruleset = 'x'\n\nterrain.hills.resources = ['Tin']", "m.toml:3: there is no resource"},
           {"ruleset = 'x'\nterrain.hills.yield = [1, 2]", "m.toml:2: write a yield"},
           {"ruleset = 'x'\nterrain.lake = 'ocean'\nterrain.ocean = 'lake'", "form a cycle"},
           {"ruleset = 'x'\nterrain.lake.name = 'Ocean'", "both named"},
           {"ruleset = x", "m.toml:1:"}}) {
    sandbox.write("m.toml", mapping);
    expect_rejected(std::format("freeciv.mapping = '{}'", (sandbox / "m.toml").string()), message);
  }
}

TEST(ScenarioExport, ExtendedWorldUsesHhAndLogsItsRequirements) {
  std::string log;
  const ParsedScenario map =
      GeneratedWorld("seed = 1\nsize = '64x128'\nextended = true").export_and_parse(&log);
  EXPECT_THAT(log, HasSubstr("Freeciv 3.2"));
  EXPECT_GT(map.count_tiles([&](Cell c) { return map.get_terrain(c) == "Forest hills"; }), 0);
  EXPECT_GT(map.count_tiles([&](Cell c) { return map.has_extra(c, "Big river"); }), 0);
}

TEST(ScenarioExport, DescriptionHasTheCommandThatReproducesIt) {
  Sandbox().expect_script_passes("freeciv/scripts/rerun_description_command.sh");
}

TEST(ScenarioExport, InstallDoesNotOverwriteAnotherScenario) {
  Sandbox().expect_script_passes("freeciv/scripts/install_same_name.sh");
}

}  // namespace
}  // namespace worldfarm::test
