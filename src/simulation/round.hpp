// One round of the simulation: plate tectonics, weather, then runoff and erosion.
#pragma once

#include "state.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm {

/// The parameters of the physics, and the plates' motion. The same on every rank.
struct Model {
  /// Configured for the base stage, whose grid is `base_grid`, at round 0.
  Model(const SimulationConfig& config, const Grid& base_grid);

  /// Stops the plates and selects the erosion rates of a refinement stage on `grid`.
  void configure_for_refinement(const Grid& grid);

  bool is_drift_round(int round) const {
    return has_moving_plates && round % tectonics::rounds_per_drift == 0;
  }

  bool has_moving_plates;
  tectonics::Params tectonic_params;
  tectonics::Plates plates;
  tectonics::RockNoise rock_noise;
  /// The rounds run with a low sea level, as in an ice age. At the end the sea floods the valleys.
  double lowstand_land_fraction;
  hydrology::ErosionParams erosion;
};

/// Advances `state` from `round` to `round + 1`. Halos are valid before and after. Collective.
void advance_round(State& state, Model& model, int round, Timer& timer);

/// Advects the humidity by one round and updates the rain.
void update_weather(State& state);

}  // namespace worldfarm
