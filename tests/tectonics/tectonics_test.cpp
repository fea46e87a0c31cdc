// Plate motion, and the landforms that one era produces at a plate boundary.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/grids.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::test {
namespace {

using namespace tectonics;

/// Two plates that meet at x = 256 on a grid of 78 km cells. The western has the higher index.
struct TwoPlateModel {
  TwoPlateModel(float west_m, float east_m, double west_speed, double east_speed) {
    const double max_speed = get_max_plate_speed(grid);
    plates.all = {{{}, {east_speed * max_speed, 0}}, {{}, {west_speed * max_speed, 0}}};
    ground.height = make_field(grid.box(), [&](int x, int) { return x < 256 ? west_m : east_m; });
    initialize_rock(grid, ground, 1);
    for_cells(grid.box(), [&](int x, int y) { crust.plate(x, y) = x < 256 ? 1 : 0; });
  }

  void run_one_era(bool has_hotspots = false) {
    const auto exchange_halos = [&] {
      domain.exchange(ground.height, ground.rock, crust.plate, crust.landform, crust.thermal_uplift,
                      crust.boundary_distance, crust.subduction_rate, crust.collision_rate);
    };
    const RockNoise noise(grid, 1);
    while (plates.drift_count < grid.width / rounds_per_drift) {
      exchange_halos();
      plates.choose_steps(grid);
      advect_crust(grid, crust, ground, plates, noise, {});
      if (has_hotspots) apply_hotspots_and_impacts(grid, crust, ground, plates.drift_count, params);
      exchange_halos();
      apply_orogeny(grid, crust, ground, plates, params, 0);
    }
  }

  double compute_mean_height(int x, int width = 1) const {
    return compute_mean({x, 30, width, 196}, [&](int i, int j) { return ground.height(i, j); });
  }
  double compute_area_fraction(Landform landform) const {
    const Field<Landform> landforms = classify_landforms(grid, crust, ground);
    return compute_mean(grid.box(), [&](int x, int y) { return landforms(x, y) == landform; });
  }

  Grid grid{512, 256, Topology::square, Wrap::none};
  DomainDecomposition domain{grid};
  Ground ground{grid.box()};
  Crust crust{grid.box(), true};
  Plates plates;
  Params params{1, 0.5f};
};

TEST(Plates, LargerGridsHaveMoreAndLargerPlates) {
  const auto small_grid_count = Plates::generate({64, 32}, 1).all.size(),
             large_grid_count = Plates::generate({2048, 1024}, 1).all.size();
  EXPECT_GT(large_grid_count, small_grid_count);
  EXPECT_LT(large_grid_count, small_grid_count * 1024);
}

TEST(Plates, FractionalStepsAccumulateOnEveryTopology) {
  for (const Topology topology : topologies) {
    const Grid grid{512, 256, topology};
    Plates plates{{{{}, {0.08, -0.06}}}};
    int step_count = 0;
    for (int drift = 0; drift < 640; ++drift) {
      plates.choose_steps(grid);
      step_count += plates.all[0].step != no_step;
    }
    EXPECT_LT(step_count, 120);
    EXPECT_NEAR(std::atan2(plates.all[0].displacement.y, plates.all[0].displacement.x),
                std::atan2(-0.06, 0.08), 0.1);
    EXPECT_NEAR(std::hypot(plates.all[0].displacement.x, plates.all[0].displacement.y), 56, 8);
  }
}

TEST(Tectonics, ContinentalCollisionUpliftsARangeAndAPlateau) {
  TwoPlateModel model(300, 300, 0, -0.8);
  model.run_one_era();
  EXPECT_GT(model.compute_mean_height(253, 3), 4000);
  // The plateau is on the overriding plate.
  EXPECT_GT(model.compute_mean_height(247, 2), model.compute_mean_height(264, 2) + 500);
  EXPECT_LT(model.compute_mean_height(200, 20), 1800);
  EXPECT_GT(model.compute_area_fraction(Landform::young_range), 0.01);
}

TEST(Tectonics, RangeHasParallelRidges) {
  TwoPlateModel model(300, 300, 0, -0.8);
  for_cells(model.grid.box(), [&](int x, int y) {
    model.ground.rock(x, y) = PackedSnorm8x4::pack(0, 0, 0.6f, 1).bits;
  });
  model.run_one_era();
  int crest_count = 0;
  for (int x = 235; x < 262; ++x) {
    crest_count += model.compute_mean_height(x) >
                   std::max(model.compute_mean_height(x - 1), model.compute_mean_height(x + 1));
  }
  EXPECT_GE(crest_count, 3);
}

TEST(Tectonics, ContinentalRiftOpensAnOceanWithARidge) {
  TwoPlateModel model(300, 300, -1, 1);
  model.run_one_era();
  EXPECT_LT(model.compute_mean_height(240, 32), -1500);
  EXPECT_GT(model.compute_mean_height(180, 20), 0);
  EXPECT_GT(model.compute_mean_height(312, 20), 0);
  EXPECT_GT(model.compute_mean_height(254, 4), model.compute_mean_height(240, 4) + 400);
  EXPECT_GT(model.compute_area_fraction(Landform::rift), 0);
  EXPECT_GT(model.compute_area_fraction(Landform::ocean_ridge), 0);
}

TEST(Tectonics, OceanicSubductionFormsATrenchAndAnIslandArc) {
  const auto compute_arc_land_fraction = [](float islands) {
    TwoPlateModel model(-4500, -4500, 0, -0.8);
    model.params.islands = islands;
    model.run_one_era();
    EXPECT_LT(model.compute_mean_height(256), -5500);
    EXPECT_GT(model.compute_area_fraction(Landform::trench), 0);
    return compute_mean({252, 30, 2, 196},
                        [&](int x, int y) { return model.ground.height(x, y) > 0; });
  };
  const double land_fraction = compute_arc_land_fraction(0.3f);
  EXPECT_GT(land_fraction, 0.1);
  EXPECT_LT(land_fraction, 0.9);  // the arc is discontinuous
  EXPECT_GT(compute_arc_land_fraction(1), land_fraction);
}

TEST(Tectonics, ContinentOverridesOceanicCrustAndFormsACordillera) {
  TwoPlateModel model(-4500, 300, 0.8, 0);  // the oceanic plate has the higher index
  model.run_one_era();
  EXPECT_GT(model.compute_mean_height(259, 3), 3000);
  EXPECT_LT(model.compute_mean_height(250, 4), -4000);
}

TEST(Tectonics, HotspotChainsAlignWithPlateMotion) {
  TwoPlateModel model(-4500, -4500, 1, 1);
  model.run_one_era(true);
  const auto is_volcano = [&](int x, int y) {
    return model.crust.landform(x, y) == Landform::volcano;
  };
  const auto compute_pair_fraction = [&](int dx, int dy) {
    return compute_mean({0, 0, 500, 244}, [&](int x, int y) {
      return is_volcano(x, y) && is_volcano(x + dx, y + dy);
    });
  };
  EXPECT_GT(compute_pair_fraction(10, 0), 2 * compute_pair_fraction(0, 10));
  EXPECT_GT(compute_pair_fraction(10, 0), 0);
}

TEST(Tectonics, ImpactFormsACraterWithARim) {
  TwoPlateModel model(1000, 1000, 0, 0);
  apply_impact(model.grid, model.crust, model.ground, {100.5, 100.5}, 390);
  EXPECT_LT(model.ground.height(100, 100), 400);
  EXPECT_GT(model.ground.height(105, 100) + model.ground.height(95, 100), 2 * 1200);
  EXPECT_EQ(model.ground.height(120, 100), 1000);
  EXPECT_EQ(model.crust.landform(100, 100), Landform::crater);
}

TEST(Tectonics, InheritedReliefHasOldRangesAndScalesWithIslands) {
  const auto compute_island_fraction = [](float islands) {
    TwoPlateModel model(300, -4500, 0, 0);
    add_inherited_relief(model.grid, model.crust, model.ground, {1, islands});
    EXPECT_GT(model.compute_area_fraction(Landform::old_range), 0.005);
    return compute_mean({256, 0, 256, 256},
                        [&](int x, int y) { return model.ground.height(x, y) > 0; });
  };
  EXPECT_EQ(compute_island_fraction(0), 0);
  EXPECT_GT(compute_island_fraction(0.5f), 0);
  EXPECT_GT(compute_island_fraction(1), 2 * compute_island_fraction(0.5f));
}

}  // namespace
}  // namespace worldfarm::test
