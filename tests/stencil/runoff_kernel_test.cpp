#include "hydrology/runoff_kernel.hpp"

#include <gtest/gtest.h>

#include "stencil/array_neighborhood.hpp"

namespace worldfarm::test::runoff_tests {
namespace {

namespace kernel = hydrology::runoff_kernel;
using RunoffNeighborhood = ArrayNeighborhood<kernel::StencilValues, kernel::LocalValues>;

/// The rainfall that gives a runoff of 1 m per year.
constexpr float unit_runoff_rain_mm = 1740;

kernel::Params make_params() {
  constexpr float diagonal = 0.70710678f;
  kernel::Params params{};
  params.protected_discharge = 1e30f;
  params.inverse_distance = {1, 1, 1, 1, diagonal, diagonal, diagonal, diagonal};
  return params;
}

kernel::StencilValues make_cell(float height_m, float discharge = 0, int flow_direction = no_flow) {
  return {exact::max(height_m, 0), height_m, kernel::pack_outflow(discharge, flow_direction), 0};
}

RunoffNeighborhood make_plain(float height_m) {
  return RunoffNeighborhood(make_cell(height_m), {{0}, unit_runoff_rain_mm});
}

TEST(RunoffKernel, GathersOnlyFromDonors) {
  RunoffNeighborhood cell = make_plain(100);
  cell.neighbor_values[direction::west] = make_cell(100, 8, direction::east);
  cell.neighbor_values[direction::north] = make_cell(100, 32, direction::east);
  EXPECT_NEAR(kernel::update_cell(cell, make_params()).discharge, 8 + 1, 1e-4);
}

TEST(RunoffKernel, IncisesTowardTheSteepestDescentAndConservesMass) {
  RunoffNeighborhood cell = make_plain(100);
  cell.neighbor_values[direction::south] = make_cell(60);
  cell.neighbor_values[direction::northeast] = make_cell(50);  // lower, but less steep
  kernel::Params params = make_params();
  params.incision = 0.1f;
  const kernel::Result result = kernel::update_cell(cell, params);
  EXPECT_EQ(result.direction, direction::south);
  EXPECT_NEAR(result.height_m, 96, 1e-4);
  EXPECT_NEAR(result.sediment_m, 4, 1e-4);
}

TEST(RunoffKernel, PitFillsAboveItsLowestNeighbor) {
  RunoffNeighborhood cell = make_plain(100);
  cell.center_values = make_cell(70);
  kernel::Params params = make_params();
  params.lake_rise_m = 2;
  const kernel::Result result = kernel::update_cell(cell, params);
  EXPECT_EQ(result.direction, no_flow);
  EXPECT_EQ(result.lake_depth_m, 32);
}

TEST(RunoffKernel, OpenSeaFastPathMatchesBothFullKernels) {
  RunoffNeighborhood cell = make_plain(-1000);
  cell.neighbor_values[direction::west] = make_cell(200, 512, direction::east);
  cell.neighbor_values[direction::west].sediment_m = 5;
  kernel::Params params = make_params();
  params.incision = params.diffusion = 0.125f;
  params.protected_discharge = 256;
  ASSERT_TRUE(kernel::is_open_sea(cell));
  for (const kernel::Result result :
       {kernel::update_open_sea_cell(cell, params), kernel::update_cell(cell, params),
        kernel::update_protected_cell(cell, params)}) {
    EXPECT_EQ(result.height_m, -850);
    EXPECT_EQ(result.lake_depth_m, 0);
    EXPECT_EQ(result.discharge, 0);
    EXPECT_EQ(result.sediment_m, 0);
    EXPECT_EQ(result.direction, no_flow);
  }
}

TEST(RunoffKernel, ProtectedRiverRetainsItsDirectionAndDischarge) {
  RunoffNeighborhood cell = make_plain(100);
  cell.center_values = make_cell(100, 512, direction::west);
  cell.neighbor_values[direction::south] = make_cell(60);
  kernel::Params params = make_params();
  params.protected_discharge = 256;
  EXPECT_EQ(kernel::update_cell(cell, params).direction, direction::south);
  const kernel::Result result = kernel::update_protected_cell(cell, params);
  EXPECT_EQ(result.direction, direction::west);
  EXPECT_NEAR(result.discharge, 512, 1e-3);
}

}  // namespace
}  // namespace worldfarm::test::runoff_tests
