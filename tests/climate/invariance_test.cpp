#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "planet.hpp"
#include "support/shell.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::test {
namespace {

/// Asymmetric continents with hills.
float get_hilly_height(Location location) {
  const double x = location.east * M_PI / 180, y = location.north * M_PI / 90;
  return float(1500 * std::sin(2 * x + std::cos(y)) * std::cos(y + 0.7) +
               900 * std::sin(5 * x + 3 * y) + 300 * std::cos(11 * x - 7 * y) - 400);
}

struct Difference {
  float kelvin, rain_fraction;
};

/// The mean difference between two planets. `transform` maps a location on `a` to one on `b`.
Difference compute_difference(const Planet& a, const Planet& b,
                              const std::function<Location(Location)>& transform) {
  float kelvin = 0, rain = 0, total = 0, count = 0;
  for (int north = -80; north < 80; north += 3) {
    for (int east = 0; east < 360; east += 3, ++count) {
      const Location location{north + 0.5, east + 0.5}, mapped = transform(location);
      const CellClimate first = a.at(location.north, location.east),
                        second = b.at(mapped.north, mapped.east);
      kelvin += std::abs(first.coldest_c - second.coldest_c);
      rain += std::abs(first.rain_mm - second.rain_mm);
      total += first.rain_mm;
    }
  }
  return {kelvin / count, rain / total};
}

Location map_identity(Location location) { return location; }

TEST(Invariance, AShiftedOrUpsideDownPlanetDiffersNoMoreThanAnotherSeedDoes) {
  const Planet planet(get_hilly_height);
  const Difference seed_difference =
      compute_difference(planet, Planet(get_hilly_height, {.seed = 1}), map_identity);
  const std::vector<std::function<Location(Location)>> transforms{
      [](Location location) {
        return Location{location.north, std::fmod(location.east + 180, 360)};
      },
      [](Location location) { return Location{-location.north, location.east}; }};
  for (const auto& transform : transforms) {
    const Difference transformed = compute_difference(
        planet, Planet([&](Location location) { return get_hilly_height(transform(location)); }),
        transform);
    EXPECT_LT(transformed.kelvin, 1.4 * seed_difference.kelvin);
    EXPECT_LT(transformed.rain_fraction, 1.4 * seed_difference.rain_fraction);
  }
}

TEST(Invariance, EverySizeAndTopologyShowsTheSameClimate) {
  const Planet fine(get_hilly_height, {}, {1024, 512});
  for (const Grid& grid : {Grid{128, 64}, Grid{360, 180}, Grid{128, 128, Topology::iso},
                           Grid{208, 120, Topology::hex}, Grid{112, 194, Topology::iso_hex}}) {
    const Difference difference =
        compute_difference(fine, Planet(get_hilly_height, {}, grid), map_identity);
    EXPECT_LT(difference.kelvin, 1.5) << grid.width;
    EXPECT_LT(difference.rain_fraction, 0.13) << grid.width;
  }
}

TEST(Invariance, CenteringOnlyShiftsTheClimate) {
  for (const Wrap wrap : {Wrap::x, Wrap::xy}) {
    const Grid grid{128, 64, Topology::hex, wrap};
    const Cell shift{37, wrap == Wrap::xy ? 10 : 0};
    Grid centered = grid;
    centered.placement.origin = {shift.x / 128.0, shift.y / 64.0};
    const Planet before(get_hilly_height, {}, grid), after(get_hilly_height, {}, centered);
    ASSERT_EQ(before.coarse_relief, after.coarse_relief);
    for_cells_serial(grid.box(), [&](int x, int y) {
      const CellClimate expected = before[{(x + shift.x) % 128, (y + shift.y) % 64}],
                        actual = after[{x, y}];
      ASSERT_NEAR(actual.rain_mm, expected.rain_mm, 0.1);
      ASSERT_NEAR(actual.mean_c, expected.mean_c, 0.001);
    });
  }
}

TEST(Invariance, AWindowKeepsItsPlanetsClimate) {
  for (const Wrap wrap : {Wrap::x, Wrap::xy}) {
    const Planet planet(get_hilly_height, {}, {256, 128, Topology::square, wrap});
    const DomainDecomposition window(
        Grid{64, 32, Topology::square, Wrap::none, {{0.75, 0.25}, {0.25, 0.25}, wrap == Wrap::xy}});
    const climate::Climate window_climate = climate::compute_climate(
        window, make_elevation(window, get_hilly_height), planet.coarse_relief, {});
    for_cells_serial(window.box(), [&](int x, int y) {
      ASSERT_EQ(get_cell_climate(window_climate, {x, y}), (planet[{192 + x, 32 + y}]));
    });
  }
}

void expect_same_digest(const std::vector<std::string>& command_prefix) {
  Sandbox().expect_script_passes("climate/scripts/execution_invariance.sh", command_prefix);
}

TEST(Invariance, RankCountDoesNotChangeTheDigest) { expect_same_digest({"mpirun", "-n", "6"}); }

TEST(Invariance, ThreadCountDoesNotChangeTheDigest) {
  expect_same_digest({"env", "OMP_NUM_THREADS=3"});
}

TEST(Invariance, BaselineInstructionsDoNotChangeTheDigest) {
  expect_same_digest({"env", "WORLDFARM_VECTORS=baseline"});
}

TEST(Invariance, Avx2InstructionsDoNotChangeTheDigest) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    expect_same_digest({"env", "OMP_NUM_THREADS=3", "WORLDFARM_VECTORS=avx2"});
    return;
  }
#endif
  GTEST_SKIP() << "this CPU has no AVX2";
}

TEST(Robustness, ExtremeSettingsAndShapesGiveConsistentValues) {
  const std::vector<HeightFunction> reliefs{
      get_hilly_height, get_plain_height, get_ocean_height,
      [](Location location) { return 20 * get_hilly_height(location); }};
  const std::vector<Size> sizes{{16, 16}, {17, 50}, {16, 2000}, {2000, 16}, {90, 64}};
  for (int trial = 0; trial < 120; ++trial) {
    const Random random = Random(trial, "soundness");
    const Size size = sizes[trial % sizes.size()];
    const auto draw_extreme = [&](int draw_index) {
      return double(random.uniform_int(draw_index, 3)) / 2;
    };
    const Planet planet(
        reliefs[trial % reliefs.size()],
        {draw_extreme(0), draw_extreme(1), 90 * draw_extreme(2), std::uint64_t(trial)},
        {size.width, size.height, Topology(random.uniform_int(3, 4)), Wrap(trial % 3)});
    SCOPED_TRACE(trial);
    for_cells_serial(planet.grid.box(), [&](int x, int y) {
      if (HasFailure()) return;
      const CellClimate cell_climate = planet[{x, y}];
      EXPECT_TRUE(cell_climate.coldest_c > -150 && cell_climate.warmest_c < 100)
          << cell_climate.coldest_c << ' ' << cell_climate.warmest_c;
      EXPECT_TRUE(cell_climate.coldest_c - 0.01 <= cell_climate.mean_c &&
                  cell_climate.mean_c <= cell_climate.warmest_c + 0.01);
      EXPECT_GT(cell_climate.rain_mm, 0);
      EXPECT_NEAR(cell_climate.rain_mm, cell_climate.summer_mm + cell_climate.winter_mm, 1.01);
      EXPECT_NE(cell_climate.koppen, "sea");
    });
  }
}

TEST(Robustness, APlanetWithNoSeaIsDrierButStillHasRain) {
  const float dry = Planet(get_plain_height).compute_zonal_mean(0, &CellClimate::rain_mm);
  EXPECT_GT(dry, 300);
  EXPECT_LT(dry, Planet(get_ocean_height).compute_zonal_mean(0, &CellClimate::rain_mm));
}

}  // namespace
}  // namespace worldfarm::test
