#include "progress_monitor.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "recorded_output.hpp"
#include "worldfarm/formats/images.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

constexpr double progress_callback_interval_s = 0.05, status_file_interval_s = 0.25;
constexpr double preview_callback_interval_s = 0.2, min_preview_file_interval_s = 1;
/// Limits the preview file to 1% of the run time. The preview callback has no such limit.
constexpr double preview_file_interval_per_render_time = 100;
/// In the remaining time, the cost model has the weight of this much measured run time.
constexpr double cost_model_weight_s = 0.3;
constexpr int preview_side_pixels = 512, time_lapse_frame_count = 120;

/// Replaces an informational file without syncing it. A write error does not fail the run.
void replace_file_best_effort(const fs::path& file, const std::string& bytes) try {
  const fs::path temporary = file.string() + ".new";
  write_file(temporary, bytes);
  fs::rename(temporary, file);
} catch (const std::runtime_error&) {
  return;
}

}  // namespace

std::optional<RunStatus> read_run_status(const RunDirectory& directory) {
  RunStatus status;
  std::ifstream file(directory.status_path());
  std::string label;
  file >> label >> status.round >> label >> status.seconds_left;
  return file ? std::optional(status) : std::nullopt;
}

ProgressMonitor::ProgressMonitor(const RunPlan& plan, const Simulation& simulation,
                                 const RunCallbacks& callbacks, CostModel cost_model)
    : directory_{plan.directory},
      simulation_(simulation),
      callbacks_(callbacks),
      cost_model_(std::move(cost_model)),
      is_root_(simulation.domain().communicator().is_root()),
      has_time_lapse_(plan.options.time_lapse),
      first_round_(simulation.round()),
      next_preview_file_s_(min_preview_file_interval_s) {}

bool ProgressMonitor::is_preview_due() const {
  if (!is_root_) return false;
  const double now_s = timer_.elapsed_seconds();
  return now_s >= next_preview_file_s_ ||
         (callbacks_.on_preview && now_s >= next_preview_callback_s_);
}

bool ProgressMonitor::is_frame_due() const {
  if (!has_time_lapse_) return false;
  const int rounds_per_frame =
      (simulation_.round_count() + time_lapse_frame_count - 1) / time_lapse_frame_count;
  return simulation_.is_done() || simulation_.round() % rounds_per_frame == 0;
}

void ProgressMonitor::report_round(bool with_preview) {
  const bool is_frame = is_frame_due();
  if (with_preview || is_frame) {
    const double start_s = timer_.elapsed_seconds();
    const Field<float> heights = simulation_.sample_preview(preview_side_pixels);
    run_on_root(simulation_.domain().communicator(), [&] { publish_preview(heights, is_frame); });
    const double now_s = timer_.elapsed_seconds();
    next_preview_callback_s_ = now_s + preview_callback_interval_s;
    if (start_s >= next_preview_file_s_) {
      next_preview_file_s_ =
          now_s + std::max(min_preview_file_interval_s,
                           preview_file_interval_per_render_time * (now_s - start_s));
    }
  }
  if (is_root_) publish_progress();
}

void ProgressMonitor::publish_preview(const Field<float>& heights, bool is_frame) {
  if (callbacks_.on_preview) callbacks_.on_preview(heights);
  const bool is_file_due = timer_.elapsed_seconds() >= next_preview_file_s_;
  if (!is_file_due && !is_frame) return;
  const std::string png = formats::encode_time_lapse_frame(heights);
  if (is_file_due) replace_file_best_effort(get_live_preview_path(directory_.path), png);
  if (!is_frame) return;
  fs::create_directories(directory_.frames_path());
  write_atomically(directory_.frames_path() / std::format("{:09}.png", simulation_.round()), png);
}

void ProgressMonitor::publish_progress() {
  const double now_s = timer_.elapsed_seconds();
  if (now_s < next_progress_callback_s_ && !simulation_.is_done()) return;
  next_progress_callback_s_ = now_s + progress_callback_interval_s;

  // Scales the predicted remainder by the ratio of measured to predicted time so far.
  const int round = simulation_.round();
  const double predicted_until_round_s = cost_model_.predict_seconds_until(round);
  const double predicted_elapsed_s =
      predicted_until_round_s - cost_model_.predict_seconds_until(first_round_);
  const double correction =
      (now_s + cost_model_weight_s) / (predicted_elapsed_s + cost_model_weight_s);
  const double seconds_left =
      correction * (cost_model_.predict_total_seconds() - predicted_until_round_s);
  if (callbacks_.on_progress)
    callbacks_.on_progress(round, simulation_.round_count(), seconds_left);

  if (now_s < next_status_file_s_ && !simulation_.is_done()) return;
  next_status_file_s_ = now_s + status_file_interval_s;
  replace_file_best_effort(directory_.status_path(),
                           std::format("round {}\nseconds_left {:.1f}\n", round, seconds_left));
}

void write_time_lapse(const RunDirectoryLock& lock, const RunCallbacks& callbacks) {
  const RunDirectory& directory = lock.directory();
  const std::string digest = open_world_file(directory.world_path()).summary.digest;
  // Once it is written, a killed job may have removed some of the frames.
  const RecordedOutput existing(directory, time_lapse_filename);
  const OutputVersion* current = existing.find_current_version();
  if (current != nullptr && current->world_digest == digest) return;
  std::vector<fs::path> frames;
  if (fs::exists(directory.frames_path())) {
    for (const auto& entry : fs::directory_iterator(directory.frames_path())) {
      if (!is_temporary(entry.path())) frames.push_back(entry.path());
    }
  }
  if (frames.empty()) {
    if (!callbacks.log || fs::exists(directory.time_lapse_path())) return;
    return callbacks.log(
        "No time-lapse was written: its frames are rendered during the simulation; generate the "
        "world again with --time-lapse");
  }
  std::ranges::sort(frames);
  write_recorded_output(
      lock, time_lapse_filename, {.world_digest = digest},
      [&](const fs::path& file) { formats::save_time_lapse(frames, file); }, callbacks.log);
}

}  // namespace worldfarm::driver
