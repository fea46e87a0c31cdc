// Compiles and runs the C++ blocks of docs/extending.md.

// The two complete files come first, so that they compile with only their own includes.
#include "snippet_1.inc"
#include "snippet_3.inc"

#include <gtest/gtest.h>

#include "support/ranks.hpp"
#include "support/shell.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/simulation/simulation.hpp"

namespace worldfarm {
namespace formats {
namespace {

TEST(Extending, ExampleFormatWritesTheRainAsPgm) {
  std::vector<Format> formats;
#include "snippet_2.inc"
  Settings settings;
  settings.set("size", "48x32");
  settings.set("seed", "1");
  settings = settings.resolved();
  const World world = make_world(recipe_of(settings));
  const test::Sandbox sandbox;

  const Format& format = formats.at(0);
  format.save({MemoryView(world), settings, sandbox / format.get_filename(settings), {}});

  std::string expected = "P5 48 32 255\n";
  for_cells_serial(world.grid().box(), [&](int x, int y) {
    expected += char(std::uint8_t(std::min(world.climate.rain(x, y) / 16, 255.0f)));
  });
  EXPECT_EQ(sandbox.read("rain.pgm"), expected);
}

}  // namespace
}  // namespace formats

namespace relief {
namespace {

TEST(Extending, ExampleReliefMethodMeetsTheLandFractionOnAnyRankCount) {
  test::run_on_ranks({2}, [](const Communicator& communicator) {
    const std::array methods{
#include "snippet_4.inc"
    };
    const Grid grid{128, 64};
    const DomainDecomposition single_rank(grid), distributed(grid, communicator);
    const Params params;

    const Field<float> expected = methods[0].generate({single_rank, params, 1, 0.3});
    const Field<float> actual = methods[0].generate({distributed, params, 1, 0.3});

    const auto land = find_cells(grid.box(), [&](int x, int y) { return expected(x, y) >= 0; });
    EXPECT_NEAR(double(land.size()) / double(grid.cell_count()), 0.3, 0.02);
    const auto mismatches =
        find_cells(distributed.box(), [&](int x, int y) { return actual(x, y) != expected(x, y); });
    EXPECT_EQ(mismatches.size(), 0U);
  });
}

}  // namespace
}  // namespace relief
}  // namespace worldfarm
