#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "heights.hpp"
#include "support/shell.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::test {
namespace {

/// The mean absolute height difference between column `x`, or row `y`, and the next one.
double compute_column_step(const Field<float>& field, int x) {
  const Box box = field.box();
  double sum = 0;
  for (int y = 0; y < box.height; ++y) sum += std::abs(field(x, y) - field((x + 1) % box.width, y));
  return sum / box.height;
}
double compute_row_step(const Field<float>& field, int y) {
  const Box box = field.box();
  double sum = 0;
  for (int x = 0; x < box.width; ++x) sum += std::abs(field(x, y) - field(x, (y + 1) % box.height));
  return sum / box.width;
}

int measure_coast_length(const Field<float>& field) {
  int length = 0;
  for_cells_serial(field.box().expand(-1, -1), [&](int x, int y) {
    length += int((field(x, y) < 0) != (field(x + 1, y) < 0)) +
              int((field(x, y) < 0) != (field(x, y + 1) < 0));
  });
  return length;
}

class EveryMethod : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Relief, EveryMethod,
                         testing::Values("diamond-square", "averaging", "blend", "pangaea"));

TEST_P(EveryMethod, GivesBoundedHeightsAndTheRequestedLandOnAnyGrid) {
  const Random random(1, "grids");
  for (int k = 0; k < 24; ++k) {
    const Grid grid{16 + int(random.uniform_int(k, 90)),
                    16 + 2 * int(random.uniform_int(100 + k, 45)), Topology(k % 4), Wrap(k % 3)};
    const double land_fraction = std::array{0.0, 0.2, 0.5, 0.9, 1.0}[k % 5];
    const Field<float> field = generate_heights(grid, make_params(GetParam()), k, land_fraction);
    double dry = 0;
    for_cells_serial(grid.box(), [&](int x, int y) {
      ASSERT_LT(std::abs(field(x, y)), 9000);
      dry += field(x, y) >= 0 ? 1 : 0;
    });
    EXPECT_NEAR(dry / double(grid.cell_count()), land_fraction, 0.08) << "grid " << k;
  }
}

TEST_P(EveryMethod, HasNoSeamWhereTheMapWraps) {
  const Grid grid{101, 67, Topology::square, Wrap::xy};
  double seam_step = 0, interior_step = 0;
  for (int seed = 1; seed <= 8; ++seed) {
    const Field<float> field = generate_heights(grid, make_params(GetParam()), seed);
    seam_step +=
        compute_column_step(field, grid.width - 1) + compute_row_step(field, grid.height - 1);
    interior_step +=
        compute_column_step(field, grid.width / 2) + compute_row_step(field, grid.height / 2);
  }
  EXPECT_LT(seam_step, 1.5 * interior_step);
}

TEST_P(EveryMethod, GivesOneDigestOnOneToFiveRanks) {
  Sandbox().expect_script_passes("relief/scripts/rank_invariance.sh", {GetParam()});
}

TEST(DiamondSquare, RoughnessLengthensTheCoast) {
  const auto measure_coast = [](double roughness) {
    relief::Params params = make_params("diamond-square");
    params.roughness = roughness;
    return measure_coast_length(generate_heights({200, 100}, params));
  };
  EXPECT_GT(measure_coast(0.5), 1.3 * measure_coast(0));
  EXPECT_GT(measure_coast(1), 1.3 * measure_coast(0.5));
}

TEST(DiamondSquare, IsNotPeriodicWhereTheMapDoesNotWrap) {
  const Field<float> field =
      generate_heights({200, 100, Topology::square, Wrap::none}, make_params("diamond-square"));
  EXPECT_GT(compute_column_step(field, 199), 3 * compute_column_step(field, 100));
}

TEST(Averaging, StartsFromWhiteNoiseAndEachPassSmoothsIt) {
  const Grid grid{128, 64};
  const auto measure_coast = [&](int passes) {
    relief::Params params = make_params("averaging");
    params.pass_count = passes;
    return measure_coast_length(generate_heights(grid, params));
  };
  EXPECT_NEAR(measure_coast(0) / (2.0 * double(grid.box().expand(-1, -1).cell_count())),
              2 * default_land_fraction * (1 - default_land_fraction), 0.02);
  EXPECT_LT(measure_coast(1), 0.7 * measure_coast(0));
  EXPECT_LT(measure_coast(4), 0.7 * measure_coast(1));
  EXPECT_LT(measure_coast(16), 0.7 * measure_coast(4));
}

TEST(Blend, RoughensOnlyTheShoresByTheRequestedStrength) {
  const Grid grid{400, 200};
  const auto generate_blend = [&](double shores) {
    relief::Params params = make_params("blend");
    params.shore_roughness = shores;
    return generate_heights(grid, params);
  };
  const Field<float> unroughened = generate_blend(0), mild = generate_blend(0.4),
                     strong = generate_blend(1);
  EXPECT_GT(measure_coast_length(mild), 1.1 * measure_coast_length(unroughened));
  EXPECT_GT(measure_coast_length(strong), 1.1 * measure_coast_length(mild));
  constexpr int max_shift = 3 * 3;  // passes times cells per pass
  for_cells_serial(grid.box().expand(-max_shift, -max_shift), [&](int x, int y) {
    if ((strong(x, y) < 0) == (unroughened(x, y) < 0)) return;
    bool is_near_shore = false;
    for_cells_serial(Box{x, y, 1, 1}.expand(max_shift, max_shift), [&](int i, int j) {
      is_near_shore |= (unroughened(i, j) < 0) != (unroughened(x, y) < 0);
    });
    EXPECT_TRUE(is_near_shore) << x << ", " << y;
  });
}

TEST(Blend, OnlyTheMaskDeterminesTheCoast) {
  const Grid grid{400, 200};
  relief::Params smooth = make_params("blend"), rough = smooth;
  smooth.roughness = 0;
  const Field<float> a = generate_heights(grid, smooth), b = generate_heights(grid, rough);
  float highest_near_sea = 0;
  for_cells_serial(grid.box().expand(-3, 0), [&](int x, int y) {
    ASSERT_EQ(a(x, y) < 0, b(x, y) < 0);
    if (b(x + 3, y) < 0) highest_near_sea = std::max(highest_near_sea, b(x, y));
  });
  EXPECT_GT(highest_near_sea, 1500);
}

}  // namespace
}  // namespace worldfarm::test
