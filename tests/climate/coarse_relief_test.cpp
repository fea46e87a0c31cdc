#include <gmock/gmock.h>

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "planet.hpp"
#include "worldfarm/climate/coarse_relief.hpp"

namespace worldfarm::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(CoarseRelief, SerializesAsHeaderThenLandFractionsThenHeights) {
  const climate::CoarseRelief relief{{2, 1}, Wrap::xy, {0.25f, 1}, {0.5f, 3}};
  const std::vector<float> expected{2, 1, 2, 0.25f, 1, 0.5f, 3};
  EXPECT_EQ(climate::serialize_coarse_relief(relief), expected);
  EXPECT_EQ(climate::deserialize_coarse_relief(expected), relief);
}

TEST(CoarseRelief, AnEmptyReliefHasNoValues) {
  EXPECT_TRUE(climate::serialize_coarse_relief({}).empty());
  EXPECT_TRUE(climate::deserialize_coarse_relief({}).empty());
}

TEST(CoarseRelief, AComputedReliefSurvivesARoundTrip) {
  const Planet planet(make_continent(-30, 60, 100, 200), {}, {32, 16});
  ASSERT_FALSE(planet.coarse_relief.empty());
  EXPECT_EQ(
      climate::deserialize_coarse_relief(climate::serialize_coarse_relief(planet.coarse_relief)),
      planet.coarse_relief);
}

TEST(CoarseRelief, MalformedValuesAreRejected) {
  const auto expect_error = [](const std::vector<float>& values, const std::string& reason) {
    EXPECT_THAT([&] { climate::deserialize_coarse_relief(values); },
                ThrowsMessage<std::runtime_error>(HasSubstr(reason)));
  };
  expect_error({1, 1}, "it has 2 values");
  expect_error({0, 1, 0}, "width = 0");
  expect_error({1e30f, 1, 0, 1, 1}, "width = 1");
  expect_error({NAN, 1, 0, 1, 1}, "width = ");
  expect_error({1, 1.5f, 0, 1, 1}, "height = 1.5");
  expect_error({1, 1, 3, 1, 1}, "wrap = 3");
  expect_error({1, 1, 0, 1}, "need 2 values, but it has 1");
  expect_error({1, 1, 0, 1, 1, 1}, "need 2 values, but it has 3");
  expect_error({1, 1, 0, 1, INFINITY}, "not finite");
  expect_error({1, 1, 0, -1, 1}, "cell value -1");
}

TEST(CoarseRelief, TheClimateRejectsATruncatedOrEmptyRelief) {
  const DomainDecomposition domain(Grid{32, 16});
  const Field<float> elevation = make_elevation(domain, get_plain_height);
  climate::CoarseRelief relief = climate::compute_coarse_relief(domain, elevation);
  relief.height_km.pop_back();
  EXPECT_THROW(climate::compute_climate(domain, elevation, relief, {}), std::runtime_error);
  EXPECT_THROW(climate::compute_climate(domain, elevation, {}, {}), std::runtime_error);
}

}  // namespace
}  // namespace worldfarm::test
