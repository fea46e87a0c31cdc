// State shared by the classification steps. Each step writes a score for the cells that it can
// classify and NaN for the others, then splits the scores at quantiles.
#pragma once

#include <initializer_list>
#include <limits>

#include "worldfarm/classify/classify.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::classify {

inline constexpr float no_score = std::numeric_limits<float>::quiet_NaN();

struct QuantileRequest {
  float Thresholds::* threshold;  ///< receives the result
  double fraction;                ///< of the scored cells that lie below the threshold
};

struct Context {
  /// Sets the requested members of `thresholds` to quantiles of `score`. Does nothing in a window,
  /// which uses its planet's thresholds. Collective.
  void compute_thresholds(std::initializer_list<QuantileRequest> requests);

  /// Returns a value in [0, 1). Added to a score, it breaks ties, so that the requested fractions
  /// are also met on flat ground.
  float get_tiebreak(Cell cell) const { return tiebreak_random.unit(world.grid().index(cell)); }

  World&
      world;  ///< the halos of `cover`, `plate`, `water_level`, `discharge` and `flow` are filled
  const Params& params;
  Thresholds thresholds;
  bool is_window;
  Field<float> score{world.domain.box()};
  Random tiebreak_random{params.seed, "terrain ties"};
};

/// Fills the `river` layer and its halo.
void classify_rivers(Context& context);
/// Sets the `terrain` of seas and lakes.
void classify_water(Context& context);
/// Sets the `terrain` of the other cells. Requires the `river` layer.
void classify_land(Context& context);

}  // namespace worldfarm::classify
