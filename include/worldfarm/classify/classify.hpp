// Classification of terrain types and rivers by quantile.
#pragma once

#include <cstdint>

#include "worldfarm/world/world.hpp"

namespace worldfarm::classify {

struct Params {
  double hills = 0.3, warmth = 0.5, wetness = 0.5;  ///< 0 to 1
  bool extended = false;
  std::uint64_t seed = 0;
};

/// The class boundaries of a planet. Each is the lower bound of the class that it is named after.
struct Thresholds {
  float river_m3_per_s = 0, big_river_m3_per_s = 0;
  float resolution_km = 0;  ///< of the grid on which the thresholds were computed
  float deep_headland_depth_m = 0, deep_ocean_depth_m = 0;
  float hills_score = 0, mountains_score = 0;
  float plains_moisture = 0, grassland_moisture = 0, forest_moisture = 0;
  float swamp_score = 0;

  bool operator==(const Thresholds&) const = default;
};

/// Fills the `terrain` and `river` layers from the others, and returns the thresholds, which are
/// quantiles of this world. Collective.
Thresholds classify_world(World& world, const Params& params);
/// Classifies a refined window with the thresholds of its planet. Collective.
void classify_window(World& world, const Params& params, const Thresholds& planet_thresholds);

}  // namespace worldfarm::classify
