// Reports the progress of a live run: callbacks, the status file, previews and time-lapse frames.
#pragma once

#include <optional>

#include "cost_model.hpp"
#include "worldfarm/driver/callbacks.hpp"
#include "worldfarm/driver/plan.hpp"
#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::driver {

/// The content of the status file.
struct RunStatus {
  int round = 0;
  double seconds_left = 0;
};

/// Returns nullopt if the status file is missing or malformed.
std::optional<RunStatus> read_run_status(const RunDirectory& directory);

class ProgressMonitor {
 public:
  ProgressMonitor(const RunPlan& plan, const Simulation& simulation, const RunCallbacks& callbacks,
                  CostModel cost_model);

  /// True only on the root rank, so the ranks must reduce it before they call `report_round`.
  bool is_preview_due() const;
  /// Whether the current round is a frame of the time-lapse.
  bool is_frame_due() const;
  /// Call between rounds. Collective if `with_preview` is set or a frame is due.
  void report_round(bool with_preview);

 private:
  void publish_preview(const Field<float>& heights, bool is_frame);
  void publish_progress();

  RunDirectory directory_;
  const Simulation& simulation_;
  const RunCallbacks& callbacks_;
  CostModel cost_model_;
  bool is_root_, has_time_lapse_;
  int first_round_;
  Timer timer_;
  /// When each kind of report is next due, on `timer_`.
  double next_progress_callback_s_ = 0, next_status_file_s_ = 0;
  double next_preview_callback_s_ = 0, next_preview_file_s_;
};

/// Assembles the frames that all jobs of the run have written. A failure is logged, not thrown.
void write_time_lapse(const RunDirectoryLock& lock, const RunCallbacks& callbacks);

}  // namespace worldfarm::driver
