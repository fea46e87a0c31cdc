#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "heights.hpp"
#include "worldfarm/classify/statistics.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/connected_components.hpp"
#include "worldfarm/simulation/simulation.hpp"

namespace worldfarm::test {
namespace {

struct Landmass {
  std::int64_t cell_count = 0;
  Cell min_corner{INT32_MAX, INT32_MAX}, max_corner{-1, -1};
  Box bounds() const {
    return {min_corner.x, min_corner.y, max_corner.x - min_corner.x + 1,
            max_corner.y - min_corner.y + 1};
  }
};

/// Sorted by descending size.
std::vector<Landmass> find_landmasses(const Grid& grid, const Field<float>& field) {
  Field<std::uint8_t> dry(grid.box());
  for_cells_serial(grid.box(), [&](int x, int y) { dry(x, y) = field(x, y) >= 0 ? 1 : 0; });
  const ConnectedComponents components(DomainDecomposition(grid), dry, Connectivity::full);
  std::vector<Landmass> landmasses(components.local_components().size());
  for_cells_serial(grid.box(), [&](int x, int y) {
    if (dry(x, y) == 0) return;
    Landmass& landmass = landmasses[components.label(x, y)];
    landmass = {landmass.cell_count + 1,
                {std::min(landmass.min_corner.x, x), std::min(landmass.min_corner.y, y)},
                {std::max(landmass.max_corner.x, x), std::max(landmass.max_corner.y, y)}};
  });
  std::ranges::sort(landmasses, std::greater(), &Landmass::cell_count);
  return landmasses;
}

relief::Params make_pangaea_params(int continents) {
  relief::Params params = make_params("pangaea");
  params.pangaea.min_continents = params.pangaea.max_continents = continents;
  return params;
}

TEST(Pangaea, FinishedWorldsHaveTheRequestedContinentCount) {
  for (int seed = 1; seed <= 108; ++seed) {
    SimulationConfig config;
    config.seed = seed;
    config.size = {64, 128};
    config.topology = Topology(seed % 4);
    config.wrap = Wrap(seed / 36 % 3);
    config.rounds = 0;
    config.relief = make_pangaea_params(1 + seed % 9);
    const Statistics statistics = classify::compute_statistics(make_world(config));
    EXPECT_EQ(std::ranges::find(statistics, "continents", &Statistics::value_type::first)->second,
              1 + seed % 9)
        << "seed " << seed;
  }
}

TEST(Pangaea, ARangeYieldsEveryCountInIt) {
  const Grid grid{96, 48};
  relief::Params params = make_pangaea_params(2);
  params.pangaea.max_continents = 4;
  std::set<std::int64_t> counts;
  for (int seed = 1; seed <= 20; ++seed) {
    counts.insert(std::ranges::count_if(
        find_landmasses(grid, generate_heights(grid, params, seed)), [&](const Landmass& landmass) {
          return double(landmass.cell_count) >=
                 0.03 * default_land_fraction * double(grid.cell_count());
        }));
  }
  EXPECT_THAT(counts, testing::ElementsAre(2, 3, 4));
}

TEST(Pangaea, TheSmallerPartKeepsItsFractionAndNoLandTouchesTheEdge) {
  const Grid grid{200, 100};
  for (const double min_fraction : {0.25, 0.4}) {
    relief::Params params = make_pangaea_params(2);
    params.pangaea.min_part_fraction = min_fraction;
    for (int seed = 1; seed <= 20; ++seed) {
      const std::vector<Landmass> parts =
          find_landmasses(grid, generate_heights(grid, params, seed));
      EXPECT_GE(double(parts[1].cell_count) / double(parts[0].cell_count + parts[1].cell_count),
                min_fraction)
          << "seed " << seed;
      for (const Landmass& part : parts)
        EXPECT_EQ(part.bounds().intersect(grid.box().expand(-1, -1)), part.bounds());
    }
  }
}

TEST(Pangaea, TheLargestContinentIsAlwaysSplit) {
  const Grid grid{200, 100};
  relief::Params params = make_pangaea_params(8);
  params.pangaea.min_part_fraction = 0.5;
  const std::vector<Landmass> parts = find_landmasses(grid, generate_heights(grid, params));
  EXPECT_LT(double(parts[0].cell_count), 1.6 * double(parts[7].cell_count));
}

TEST(Pangaea, RectanglesAreSeparatedByTheRequestedOcean) {
  const Grid grid{400, 200};
  for (const double ocean : {0.1, 0.3}) {
    relief::Params params = make_pangaea_params(2);
    params.pangaea.ocean_fraction = ocean;
    params.pangaea.use_rectangles = true;
    const std::vector<Landmass> parts = find_landmasses(grid, generate_heights(grid, params));
    ASSERT_EQ(parts.size(), 2);
    for (const Landmass& part : parts)
      EXPECT_GT(double(part.cell_count), 0.97 * double(part.bounds().cell_count()));
    const int total_width = std::max(parts[0].max_corner.x, parts[1].max_corner.x) -
                            std::min(parts[0].min_corner.x, parts[1].min_corner.x) + 1;
    EXPECT_NEAR(1 - double(parts[0].bounds().width + parts[1].bounds().width) / total_width, ocean,
                0.02);
  }
}

TEST(Pangaea, IrregularContinentsHaveOverlappingBounds) {
  const Grid grid{200, 100};
  int overlap_count = 0;
  for (int seed = 1; seed <= 10; ++seed) {
    const std::vector<Landmass> parts =
        find_landmasses(grid, generate_heights(grid, make_pangaea_params(2), seed));
    overlap_count += parts[0].bounds().intersect(parts[1].bounds()).empty() ? 0 : 1;
  }
  EXPECT_GE(overlap_count, 5);
}

}  // namespace
}  // namespace worldfarm::test
