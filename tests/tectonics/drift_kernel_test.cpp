#include "tectonics/drift_kernel.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "stencil/array_neighborhood.hpp"

namespace worldfarm::test::drift_tests {
namespace {

namespace kernel = tectonics::drift_kernel;
using DriftNeighborhood = ArrayNeighborhood<kernel::StencilValues, kernel::LocalValues>;

enum TestPlate : std::uint8_t { stationary, eastbound, westbound };
constexpr std::array source_by_plate{tectonics::no_step, direction::west, direction::east};
constexpr kernel::Params params{.source_by_plate = source_by_plate.data(), .spacing_km = 140};

kernel::StencilValues make_crust(TestPlate plate, float height_m, float continental = 0) {
  return {plate, Landform::none, 0, PackedSnorm8x4::pack(0, 0, 0, continental), height_m};
}

TEST(DriftKernel, InteriorCellCopiesItsUpstreamNeighbor) {
  DriftNeighborhood cell(make_crust(eastbound, -4000));
  cell.neighbor_values[direction::west].height_m = -3000;
  const kernel::Result result = kernel::update_cell(cell, params);
  EXPECT_EQ(result.source, direction::west);
  EXPECT_EQ(result.values.height_m, -3000);
}

TEST(DriftKernel, HigherPlateIndexOverridesCrustOfTheSameType) {
  DriftNeighborhood cell(make_crust(stationary, -4000));
  cell.neighbor_values[direction::east] = make_crust(westbound, -4500);
  EXPECT_EQ(kernel::update_cell(cell, params).values.plate, westbound);
}

TEST(DriftKernel, ContinentalCrustOverridesOceanicCrust) {
  DriftNeighborhood cell(make_crust(stationary, 300, 1));
  cell.neighbor_values[direction::east] = make_crust(westbound, -4500);
  const kernel::Result result = kernel::update_cell(cell, params);
  EXPECT_EQ(result.source, tectonics::no_step);
  EXPECT_EQ(result.values.height_m, 300);
}

TEST(DriftKernel, DivergenceFormsSeaFloorThatRelaxesTowardTheRidgeCrest) {
  DriftNeighborhood cell(make_crust(eastbound, -4200));
  cell.neighbor_values[direction::west].plate = stationary;
  const kernel::Result result = kernel::update_cell(cell, params);
  // For oceanic crust, the e-folding distance is a third of `margin_width_km`: one cell.
  const double relaxation = 1 - std::exp(-1.0);
  EXPECT_EQ(result.source, kernel::no_source);
  EXPECT_EQ(result.values.plate, eastbound);
  EXPECT_NEAR(result.values.height_m, -4200 + 2000 * relaxation, 0.1);
  EXPECT_NEAR(result.values.thermal_uplift * tectonics::thermal_uplift_unit_m, 2900 * relaxation,
              0.1);
}

}  // namespace
}  // namespace worldfarm::test::drift_tests
