#include "climate/weather_kernel.hpp"

#include <gtest/gtest.h>

#include "stencil/array_neighborhood.hpp"

namespace worldfarm::test::weather_tests {
namespace {

namespace kernel = climate::weather_kernel;
using WeatherNeighborhood = ArrayNeighborhood<kernel::StencilValues, kernel::LocalValues>;

/// Saturation is `saturation_humidity` at this temperature.
constexpr float reference_temperature_c = 30;

TEST(WeatherKernel, AdvectsFromTheUpwindNeighbor) {
  kernel::Params params{};
  params.courant_x = {0.5f, -0.5f};
  const auto compute_humidity = [&](int humid_neighbor) {
    WeatherNeighborhood cell({0, reference_temperature_c, 0},
                             {PackedSnorm8x4::pack(1, 0, 0, 0), false});
    cell.neighbor_values[humid_neighbor].humidity = 1600;
    return kernel::update_cell(cell, params).humidity;
  };
  EXPECT_FLOAT_EQ(compute_humidity(direction::west), 800 + 100);  // advection and mixing
  EXPECT_FLOAT_EQ(compute_humidity(direction::east), 100);        // mixing only
}

TEST(WeatherKernel, EvaporationRateDependsOnTheSurface) {
  kernel::Params params{};
  params.sea_evaporation_rate = 0.5f;
  params.river_evaporation_rate = 0.2f;
  params.ground_evaporation_rate = 0.1f;
  const auto compute_saturation = [&](float temperature_c, float sea_mask, bool is_river_bank) {
    const WeatherNeighborhood cell({0, temperature_c, sea_mask}, {{0}, is_river_bank});
    return kernel::update_cell(cell, params).humidity /
           (kernel::saturation_humidity * kernel::compute_relative_saturation(temperature_c));
  };
  EXPECT_FLOAT_EQ(compute_saturation(20, 1, false), 0.5f);
  EXPECT_FLOAT_EQ(compute_saturation(20, 0, true), 0.2f);
  EXPECT_FLOAT_EQ(compute_saturation(20, 0, false), 0.1f);
  EXPECT_FLOAT_EQ(compute_saturation(-10, 1, false), 0.1f);  // sea ice
}

TEST(WeatherKernel, MoistureAboveSaturationCondensesToRain) {
  kernel::Params params{};
  params.condensation_rate = 0.5f;
  params.rain_mm_per_humidity = 0.1f;
  const kernel::Result result = kernel::update_cell(
      WeatherNeighborhood({kernel::saturation_humidity + 4000, reference_temperature_c, 0}),
      params);
  EXPECT_NEAR(result.humidity, kernel::saturation_humidity + 2000, 0.1);
  EXPECT_NEAR(result.rain_mm, 200, 0.01);
}

}  // namespace
}  // namespace worldfarm::test::weather_tests
