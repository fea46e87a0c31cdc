#include "cost_model.hpp"

#include <algorithm>
#include <cstddef>

#include "sync_interval.hpp"

namespace worldfarm::driver {
namespace {

double compute_saves_per_round(const CheckpointInterval& interval, double round_seconds) {
  if (interval.round_count > 0) return 1.0 / interval.round_count;
  return interval.seconds > 0 ? std::min(1.0, round_seconds / interval.seconds) : 0;
}

/// One round of a stage.
struct RoundLoad {
  double compute_seconds, save_count, saved_bytes;
  double state_bytes;  ///< of one checkpoint
};

/// The time that checkpoints add to one round. The ranks share the file system, so more of them do
/// not shorten it.
double predict_checkpoint_seconds(const RoundLoad& round, const FileSystemProfile& file_system) {
  // Slots that exceed the page cache are written through to the disk, which leaves nothing to sync.
  if (checkpoint_slot_count * round.state_bytes > file_system.cache_bytes)
    return round.saved_bytes /
           std::min(file_system.sync_bytes_per_s, file_system.overwrite_bytes_per_s);

  const double overwrite_seconds = round.saved_bytes / file_system.overwrite_bytes_per_s;
  const double seconds_per_sync = round.state_bytes / file_system.sync_bytes_per_s;
  // A sync counts toward the interval until the next one, and no save is synced twice.
  const double seconds_between_syncs = sync_interval_s - seconds_per_sync;
  const double sync_count =
      seconds_between_syncs > 0
          ? std::min(round.save_count,
                     (round.compute_seconds + overwrite_seconds) / seconds_between_syncs)
          : round.save_count;
  return overwrite_seconds + sync_count * seconds_per_sync;
}

}  // namespace

CostModel::CostModel(const SimulationConfig& config, const CheckpointInterval& checkpoint_interval,
                     int rank_count, int thread_count, double output_seconds,
                     const std::optional<FileSystemProfile>& file_system)
    : stages_(plan_stages(config)) {
  constexpr double s_per_ns = 1e-9;
  const double speedup = predict_speedup(double(rank_count) * thread_count);
  const auto to_wall_seconds = [&](double core_ns) { return core_ns * s_per_ns / speedup; };

  for (const Stage& stage : stages_) {
    const auto cell_count = double(stage.grid.cell_count());
    const double compute_seconds = to_wall_seconds(cell_count * fitted::round_ns_per_cell) +
                                   (rank_count > 1 ? fitted::round_latency_s : 0);
    const double saves_per_round = compute_saves_per_round(checkpoint_interval, compute_seconds);
    const double bytes_per_round =
        cell_count *
        std::min(fitted::modified_bytes_per_cell, saves_per_round * fitted::state_bytes_per_cell);
    const double checkpoint_seconds =
        file_system ? predict_checkpoint_seconds({compute_seconds, saves_per_round, bytes_per_round,
                                                  cell_count * fitted::state_bytes_per_cell},
                                                 *file_system)
                    : to_wall_seconds(bytes_per_round * fitted::checkpoint_ns_per_byte);
    round_seconds_.push_back(compute_seconds + checkpoint_seconds);
    const int round_count = stage.last_round - stage.first_round;
    checkpoint_bytes_ += bytes_per_round * round_count;
    checkpoint_seconds_ += checkpoint_seconds * round_count;

    const bool is_base = &stage == &stages_.front();
    setup_seconds_.push_back(to_wall_seconds(
        cell_count * (is_base ? fitted::setup_ns_per_cell : fitted::refinement_ns_per_cell)));
  }
  const auto cell_count = double(stages_.back().grid.cell_count());
  finish_seconds_ = fitted::fixed_cost_s +
                    to_wall_seconds(cell_count * fitted::finish_ns_per_cell) + output_seconds;
}

double CostModel::predict_seconds_until(int round) const {
  double seconds = 0;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    const Stage& stage = stages_[i];
    const int round_count =
        std::clamp(round, stage.first_round, stage.last_round) - stage.first_round;
    if (i == 0 || round_count > 0) seconds += setup_seconds_[i] + round_count * round_seconds_[i];
  }
  return seconds;
}

}  // namespace worldfarm::driver
