// The part of the simulation's state that is not stored per cell.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "worldfarm/classify/classify.hpp"
#include "worldfarm/climate/seasons.hpp"
#include "worldfarm/refinement/window.hpp"

namespace worldfarm {

/// The same on every rank.
struct GlobalState {
  /// The position of the centered base's corner on the planet. Set when refinement starts.
  Point origin;

  // What a window inherits from its planet. Empty until the window is extracted.
  climate::CoarseRelief coarse_relief;
  std::optional<classify::Thresholds> thresholds;
  std::vector<refinement::RiverCrossing> river_crossings;

  bool is_window() const { return !coarse_relief.empty(); }
};

/// Returns the dataset `numbers` of checkpoints and world files. `origin` is rounded to float.
std::vector<float> serialize_global_state(const GlobalState& state);
/// Throws std::runtime_error if `values` is malformed.
GlobalState deserialize_global_state(std::span<const float> values);

}  // namespace worldfarm
