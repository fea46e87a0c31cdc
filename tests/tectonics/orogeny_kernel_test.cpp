#include "tectonics/orogeny_kernel.hpp"

#include <gtest/gtest.h>

#include <array>

#include "stencil/array_neighborhood.hpp"

namespace worldfarm::test::orogeny_tests {
namespace {

namespace kernel = tectonics::orogeny_kernel;
using OrogenyNeighborhood = ArrayNeighborhood<kernel::StencilValues, kernel::LocalValues>;

/// Plate 0 is stationary, and plate 1 moves west at the maximum speed.
constexpr std::array<kernel::Velocity, 2> velocities{{{0, 0}, {-0.5, 0}}};
constexpr float full_rate = 1 / tectonics::convergence_rate_unit;
constexpr PackedSnorm8x4 oceanic_rock{0}, continental_rock = PackedSnorm8x4::pack(0, 0, 0, 1);

kernel::Params make_params() {
  kernel::Params params{};
  params.inverse_exaggeration = 1;
  params.velocity_by_plate = velocities.data();
  params.inverse_max_speed = 2;
  params.half_spacing = 50;
  params.neighbor_distance = {100, 100, 100, 100, 141, 141, 141, 141};
  params.neighbor_x = {1, -1, 0, 0, 1, -1, -1, 1};
  params.neighbor_y = {0, 0, 1, -1, 1, -1, 1, -1};
  return params;
}

TEST(OrogenyKernel, PropagatesTheSignedDistanceAlongTheShortestPath) {
  OrogenyNeighborhood cell({{1000, 0, 0}, {0, oceanic_rock}});
  cell.neighbor_values[direction::north].boundary_distance = -300;
  cell.neighbor_values[direction::southeast].boundary_distance = 280;
  EXPECT_EQ(kernel::update_cell(cell, make_params()).boundary.boundary_distance, -400);
}

TEST(OrogenyKernel, ConvergenceIsCollisionOnlyBetweenTwoContinents) {
  const auto update_boundary = [](PackedSnorm8x4 neighbor_rock) {
    OrogenyNeighborhood cell({{1000, 0, 0}, {0, continental_rock}});
    cell.neighbor_values[direction::east] = {{1000, 0, 0}, {1, neighbor_rock}};
    return kernel::update_cell(cell, make_params()).boundary;
  };
  const kernel::BoundaryValues subduction = update_boundary(oceanic_rock);
  EXPECT_EQ(subduction.boundary_distance, 50);
  EXPECT_FLOAT_EQ(subduction.subduction_rate, kernel::contact_weight * full_rate);
  EXPECT_EQ(subduction.collision_rate, 0);

  const kernel::BoundaryValues collision = update_boundary(continental_rock);
  EXPECT_EQ(collision.boundary_distance, -50);
  EXPECT_EQ(collision.subduction_rate, 0);
  EXPECT_FLOAT_EQ(collision.collision_rate, kernel::contact_weight * full_rate);
}

TEST(OrogenyKernel, CollisionUpliftsTheCrestOfARange) {
  constexpr float crest_distance = 80 / tectonics::boundary_distance_unit_km;
  const OrogenyNeighborhood cell({{crest_distance - 100, 0, 0.35f * full_rate}, {0, oceanic_rock}});
  kernel::Params params = make_params();
  params.era_fraction = 0.01f;
  // The saturated rate is 0.625, and the ridge pattern is at its mean of 0.68.
  EXPECT_NEAR(kernel::update_cell(cell, params).vertical.height_m, 0.625 * 15000 * 0.68 * 0.01,
              1e-3);
}

TEST(OrogenyKernel, CoolingAndSeaLevelRiseLowerTheGround) {
  const OrogenyNeighborhood cell({{1000, 0, 0}, {0, oceanic_rock}},
                                 {.height_m = -3000, .thermal_uplift = 1600});
  kernel::Params params = make_params();
  params.cooling_fraction = 0.25f;
  params.sea_level_rise_m = 7;
  const kernel::VerticalValues result = kernel::update_cell(cell, params).vertical;
  EXPECT_EQ(result.thermal_uplift, 1200);
  EXPECT_EQ(result.height_m, -3000 - 25 - 7);
}

}  // namespace
}  // namespace worldfarm::test::orogeny_tests
