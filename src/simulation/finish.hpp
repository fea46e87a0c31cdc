// Post-processing of the simulation's state into a finished world.
#pragma once

#include <cstdint>

#include "state.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm {

/// How far the simulation has progressed, which decides the finishing steps that apply.
enum class Progress : std::uint8_t {
  initial,  ///< no round has run
  eroded,   ///< rounds have run at the base size
  refined,  ///< a finished base has been refined
};

struct FinishResult {
  World world;
  Cell origin;  ///< the state's cell that centering moved to (0, 0)
  climate::CoarseRelief coarse_relief{};
  classify::Thresholds thresholds{};
  int sweep_count = 0;  ///< of the drainage solver
};

/// Centers the map, then computes its seas, climate, drainage and terrain. A window takes its
/// planet's data from `global_state`. Collective.
FinishResult finish_world(const State& state, const SimulationConfig& config,
                          const GlobalState& global_state, Progress progress, Timer& timer);

}  // namespace worldfarm
