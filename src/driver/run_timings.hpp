// The time that a run spent in each phase, and its report.
#pragma once

#include <string>
#include <vector>

#include "worldfarm/classify/statistics.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::driver {

/// The times are those of this rank.
struct RunTimings {
  Timings simulation_phases;
  double control_reduction_s = 0, checkpoints_s = 0, world_file_s = 0, outputs_s = 0;
  double cell_round_count = 0;  ///< of the entire map

  /// The time of each phase, summed over the ranks, per cell-round. Collective.
  Statistics compute_ns_per_cell_round(const Communicator& communicator) const;
  /// Returns the lines to log. Collective.
  std::vector<std::string> format_report(const Communicator& communicator, int thread_count,
                                         double elapsed_s) const;
};

}  // namespace worldfarm::driver
