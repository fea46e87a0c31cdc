// The stored form of the state: the field registry and the serialized global state.
#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "worldfarm/simulation/global_state.hpp"
#include "worldfarm/simulation/simulation.hpp"

namespace worldfarm::test {
namespace {

/// Returns the space-separated names of the fields that were modified in `min_round` or later.
std::string list_modified_fields(const Simulation& simulation, int min_round) {
  std::string names;
  for (const StateField& field : simulation.snapshot().fields) {
    if (field.last_modified_round < min_round) continue;
    if (!names.empty()) names += ' ';
    names += field.name;
  }
  return names;
}

TEST(Snapshot, ListsTheStoredFieldsAndWhenTheyWereModified) {
  SimulationConfig config;
  config.base = {32, 16};
  config.size = {64, 32};
  Simulation simulation(config);
  simulation.advance();  // a drift round
  EXPECT_EQ(
      list_modified_fields(simulation, 1),
      "height humidity lake discharge sediment flow rock plate landform heat edge thrust crush");
  simulation.advance();
  EXPECT_EQ(list_modified_fields(simulation, 2), "height humidity lake discharge sediment flow");
  while (!simulation.is_done()) simulation.advance();
  EXPECT_EQ(list_modified_fields(simulation, 0),
            "height humidity lake discharge sediment flow rock plate landform");
}

TEST(GlobalState, PlanetSerializesToTheHeaderOnly) {
  GlobalState state;
  state.origin = {0.25, 0.5};
  EXPECT_EQ(serialize_global_state(state), (std::vector<float>{0.25f, 0.5f, 0, 0}));
  EXPECT_FALSE(deserialize_global_state(serialize_global_state(state)).thresholds);
}

TEST(GlobalState, WindowSerializesInTheStoredOrder) {
  SimulationConfig config;
  config.base = {32, 16};
  config.window = Box{4, 0, 16, 16};
  config.size = {32, 32};
  Simulation simulation(config);
  while (!simulation.is_done()) simulation.advance();
  GlobalState state = simulation.snapshot().global_state;
  ASSERT_TRUE(state.is_window());
  state.thresholds = {.river_m3_per_s = 1,
                      .big_river_m3_per_s = 2,
                      .resolution_km = 3,
                      .deep_headland_depth_m = 4,
                      .deep_ocean_depth_m = 5,
                      .hills_score = 6,
                      .mountains_score = 7,
                      .plains_moisture = 8,
                      .grassland_moisture = 9,
                      .forest_moisture = 10,
                      .swamp_score = 11};
  state.river_crossings = {{12, 13, 14}};

  const std::vector<float> values = serialize_global_state(state);
  EXPECT_EQ(values[3], 11);
  EXPECT_EQ(std::vector(values.begin() + 4 + int(values[2]), values.end()),
            (std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}));
  const GlobalState restored = deserialize_global_state(values);
  EXPECT_EQ(restored.thresholds, state.thresholds);
  EXPECT_EQ(serialize_global_state(restored), values);
}

TEST(GlobalState, MalformedValuesAreRejected) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector<std::vector<float>> malformed{{},
                                                  {0, 0, 0},
                                                  {0, 0, -1, 0},
                                                  {0, 0, nan, 0},
                                                  {0, 0, 0, nan},
                                                  {0, 0, 1e30f, 11},
                                                  {0, 0, 0, 1, 5},
                                                  {0, 0, 1, 0, 5}};
  for (const std::vector<float>& values : malformed) {
    EXPECT_THROW(deserialize_global_state(values), std::runtime_error);
  }
}

}  // namespace
}  // namespace worldfarm::test
