#pragma once

#include <functional>
#include <optional>

#include "worldfarm/driver/callbacks.hpp"
#include "worldfarm/driver/stop_file.hpp"
#include "worldfarm/driver/stop_signals.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::driver {

/// This rank's reasons to stop: a signal, the stop file, the `should_stop` callback or the time
/// limit.
class StopCondition {
 public:
  StopCondition(const RunOptions& options, const Communicator& communicator,
                const RunCallbacks& callbacks)
      : stop_callback_(communicator.is_root() ? callbacks.should_stop : nullptr),
        time_limit_s_(options.time_limit_s),
        stop_file_poller_(communicator) {}
  StopCondition(const Settings& settings, const Communicator& communicator,
                const RunCallbacks& callbacks)
      : StopCondition(parse_run_options(settings), communicator, callbacks) {}

  /// The time limit applies only after this call, so every job makes progress under any limit.
  void record_progress() { has_progressed_ = true; }

  /// `next_step_s` is the predicted duration of the work that would follow. Not thread-safe.
  bool should_stop(double next_step_s = 0) const {
    return StopSignalHandler::is_stop_requested() || stop_file_poller_.is_stop_requested() ||
           (stop_callback_ && stop_callback_()) ||
           (has_progressed_ && time_limit_s_ &&
            timer_.elapsed_seconds() + next_step_s >= *time_limit_s_);
  }

 private:
  std::function<bool()> stop_callback_;
  std::optional<double> time_limit_s_;
  mutable StopFilePoller stop_file_poller_;
  Timer timer_;
  bool has_progressed_ = false;
};

}  // namespace worldfarm::driver
