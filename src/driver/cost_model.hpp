// The performance model behind both the estimate of a run and its remaining time.
#pragma once

#include <optional>
#include <vector>

#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/settings/run_options.hpp"
#include "worldfarm/simulation/simulation.hpp"

namespace worldfarm::driver {

/// Fitted to runs on one core, as docs/checkpoints.md describes, except where marked as assumed.
namespace fitted {
inline constexpr double fixed_cost_s = 0.05;      ///< program start-up and the coarse climate model
inline constexpr double setup_ns_per_cell = 270;  ///< at the base size
inline constexpr double round_ns_per_cell = 8;
inline constexpr double refinement_ns_per_cell = 440;  ///< in the first round of a refinement
/// Depression filling, classification and compression.
inline constexpr double finish_ns_per_cell = 1100;
/// On each core. It applies only if the file system was not measured.
inline constexpr double checkpoint_ns_per_byte = 0.18;
inline constexpr double round_latency_s = 50e-6;    ///< assumed; a round's messages between ranks
inline constexpr double parallel_efficiency = 0.9;  ///< assumed; of each core after the first

inline constexpr double state_bytes_per_cell = 27;          ///< while the plates move
inline constexpr double refined_state_bytes_per_cell = 19;  ///< during refinement
inline constexpr double modified_bytes_per_cell = 17;       ///< the part that every round changes
inline constexpr double peak_memory_bytes_per_cell = 73;
inline constexpr double process_memory_bytes = 30e6, mpi_memory_bytes = 8e6;
/// On the rank that writes the scenario, whose size Freeciv limits.
inline constexpr double scenario_memory_bytes_per_cell = 40, max_scenario_cell_count = 2.048e6;

inline constexpr double world_file_bytes_per_cell = 30, world_file_fixed_bytes = 50e3;
}  // namespace fitted

/// A run overwrites this many checkpoints alternately.
inline constexpr double checkpoint_slot_count = 2;

/// The speed of `core_count` cores relative to one.
inline double predict_speedup(double core_count) {
  return 1 + fitted::parallel_efficiency * (core_count - 1);
}

/// The cost of `time-lapse`, whose frames the root rank renders.
OutputEstimate estimate_time_lapse(const Grid& grid, int round_count);

class CostModel {
 public:
  /// `output_seconds` is the time of the formats, from `estimate_outputs`.
  CostModel(const SimulationConfig& config, const CheckpointInterval& checkpoint_interval,
            int rank_count, int thread_count, double output_seconds = 0,
            const std::optional<FileSystemProfile>& file_system = {});

  const std::vector<Stage>& stages() const { return stages_; }
  /// The total written during the run.
  double checkpoint_bytes() const { return checkpoint_bytes_; }
  double checkpoint_seconds() const { return checkpoint_seconds_; }

  /// The time from the start of the run to the end of `round`.
  double predict_seconds_until(int round) const;
  /// The time from the start of the run until its last output is written.
  double predict_total_seconds() const {
    return predict_seconds_until(stages_.back().last_round) + finish_seconds_;
  }

 private:
  std::vector<Stage> stages_;
  std::vector<double> setup_seconds_, round_seconds_;  ///< indexed by stage
  double finish_seconds_ = 0, checkpoint_bytes_ = 0, checkpoint_seconds_ = 0;
};

}  // namespace worldfarm::driver
