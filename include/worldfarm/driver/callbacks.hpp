// The interface between a run and the front end that started it.
#pragma once

#include <functional>
#include <string>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm::driver {

/// Each callback is optional, and is called only on the root rank.
struct RunCallbacks {
  std::function<void(const std::string& line)> log;
  std::function<void(int round, int round_count, double seconds_left)> on_progress;
  /// Polled between rounds. Returning true has the same effect as a stop signal.
  std::function<bool()> should_stop;
  /// Periodically receives the result of Simulation::sample_preview.
  std::function<void(const Field<float>& heights)> on_preview;
};

inline void log_on_root(const Communicator& communicator, const RunCallbacks& callbacks,
                        const std::string& line) {
  if (communicator.is_root() && callbacks.log) callbacks.log(line);
}

}  // namespace worldfarm::driver
