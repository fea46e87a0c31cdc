#include "job_queue.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <format>

#include "http_message.hpp"
#include "worldfarm/driver/run.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/storage/world_file.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::web {
namespace {

/// Only its cell count is limiting, not its width or height.
constexpr Size max_world_size{4096, 2048};
constexpr double max_cell_rounds = 2e10;
constexpr int max_active_job_count = 8;
constexpr std::size_t max_retained_job_count = 64;
constexpr int preview_pixels = 768;
constexpr int thumbnail_pixels = 384;
constexpr double min_preview_interval_s = 0.12;
/// Limits preview rendering to a fifth of a job's time.
constexpr double min_simulation_to_preview_time_ratio = 4;
constexpr std::chrono::minutes idle_eviction_interval{1};

/// The number of cell updates in the rounds before `end_round`.
double count_cell_rounds(const std::vector<Stage>& stages, int end_round) {
  double cell_rounds = 0;
  for (const Stage& stage : stages) {
    const int round_count =
        std::clamp(end_round, stage.first_round, stage.last_round) - stage.first_round;
    cell_rounds += double(stage.grid.cell_count()) * round_count;
  }
  return cell_rounds;
}

std::string render_thumbnail(const World& world) {
  const Size size = render::compute_image_size(world.grid(), thumbnail_pixels);
  return render::encode_png(render::draw(MemoryView(world), render::get_theme_names().front(), size,
                                         {0, 0, size.width, size.height}));
}

/// Renders rate-limited previews of a running simulation.
class PreviewRenderer {
 public:
  /// Returns a PNG, or null if no preview is due. The first and last rounds always have one.
  std::shared_ptr<const std::string> render_if_due(Simulation& simulation) {
    if (timer_.elapsed_seconds() < interval_s_ && !simulation.is_done()) return nullptr;
    timer_.restart();
    auto png = std::make_shared<const std::string>(
        render::encode_png(render::draw_heights(simulation.sample_preview(preview_pixels))));
    const double render_time_s = timer_.restart();
    interval_s_ =
        std::max(min_preview_interval_s, min_simulation_to_preview_time_ratio * render_time_s);
    return png;
  }

 private:
  Timer timer_;
  double interval_s_ = 0;
};

}  // namespace

void check_job_limits(const Settings& resolved) {
  const SimulationConfig config = recipe_of(resolved);
  const std::vector<Stage> stages = plan_stages(config);
  const auto has_too_many_cells = [](const Stage& stage) {
    return stage.grid.cell_count() > max_world_size.cell_count();
  };
  if (std::ranges::any_of(stages, has_too_many_cells)) {
    throw UsageError(std::format("size = {} exceeds the server's limit of {} cells; use `{}`",
                                 format_size(config.size), format_size(max_world_size),
                                 resolved.to_command_line()));
  }
  const double cell_rounds = count_cell_rounds(stages, stages.back().last_round);
  if (cell_rounds > max_cell_rounds) {
    throw UsageError(std::format(
        "this world needs {:.0f} billion cell-rounds and the server's limit is {:.0f} billion; set "
        "a smaller base or fewer rounds, or use `{}`",
        cell_rounds / 1e9, max_cell_rounds / 1e9, resolved.to_command_line()));
  }
}

JobQueue::JobQueue(const Carousel& carousel)
    : carousel_(&carousel),
      worker_([this](const std::stop_token& stop_token) { run_worker(stop_token); }) {}

Job JobQueue::submit_job(const Settings& resolved) {
  check_job_limits(resolved);
  const std::scoped_lock lock(mutex_);
  if (std::ranges::count_if(jobs_, &Job::is_active) >= max_active_job_count) {
    throw HttpError(HttpStatus::too_many_requests,
                    std::format("the queue is full with {} worlds; wait for one, or cancel one",
                                max_active_job_count));
  }
  if (jobs_.size() >= max_retained_job_count) {
    jobs_.erase(std::ranges::find(jobs_, false, &Job::is_active));
  }
  job_submitted_.notify_one();
  return jobs_.emplace_back(Job{.id = ++last_id_, .settings = resolved});
}

Job JobQueue::cancel_job(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  Job& job = find_job(id);
  if (job.is_active()) job.state = JobState::canceled;
  return job;
}

Job JobQueue::get_job(std::int64_t id) {
  const std::scoped_lock lock(mutex_);
  return find_job(id);
}

std::vector<Job> JobQueue::list_jobs() {
  const std::scoped_lock lock(mutex_);
  return {jobs_.begin(), jobs_.end()};
}

void JobQueue::run_worker(const std::stop_token& stop_token) {
  while (!stop_token.stop_requested()) {
    const std::optional<Job> job = wait_for_job(stop_token);
    try {
      if (job) {
        run_job(*job, stop_token);
      } else {
        carousel_->evict_and_list_maps();  // maps must expire even if no client lists them
      }
    } catch (const std::exception& error) {
      if (!job) continue;  // a failed eviction is retried after the next timeout
      update_job(job->id, [&](Job& entry) {
        entry.state = JobState::failed;
        entry.error = error.what();
      });
    }
  }
}

std::optional<Job> JobQueue::wait_for_job(const std::stop_token& stop_token) {
  const auto find_queued = [&] { return std::ranges::find(jobs_, JobState::queued, &Job::state); };
  std::unique_lock lock(mutex_);
  if (!job_submitted_.wait_for(lock, stop_token, idle_eviction_interval,
                               [&] { return find_queued() != jobs_.end(); })) {
    return std::nullopt;
  }
  Job& job = *find_queued();
  job.state = JobState::running;
  return job;
}

void JobQueue::run_job(const Job& job, const std::stop_token& stop_token) {
  // Returns false if the job must be abandoned.
  const auto try_update = [&](const std::function<void(Job&)>& update) {
    return !stop_token.stop_requested() && update_job(job.id, update);
  };
  const SimulationConfig config = recipe_of(job.settings);
  const std::vector<Stage> stages = plan_stages(config);
  Simulation simulation(config);
  const double total_cell_rounds = count_cell_rounds(stages, simulation.round_count());
  const Timer timer;

  for (PreviewRenderer preview_renderer;; simulation.advance()) {
    const double elapsed_s = timer.elapsed_seconds();
    const auto preview_png = preview_renderer.render_if_due(simulation);
    const double fraction = total_cell_rounds > 0
                                ? count_cell_rounds(stages, simulation.round()) / total_cell_rounds
                                : 1;
    const bool should_continue = try_update([&](Job& entry) {
      entry.round = simulation.round();
      entry.round_count = simulation.round_count();
      entry.fraction_done = fraction;
      entry.remaining_seconds = fraction > 0 ? elapsed_s * (1 - fraction) / fraction : 0;
      if (simulation.is_done()) entry.state = JobState::finishing;
      if (preview_png) {
        entry.preview_png = preview_png;
        ++entry.preview_count;
      }
    });
    if (!should_continue) return;
    if (simulation.is_done()) break;
  }

  const World world = simulation.finish();
  const driver::WorldSummary summary =
      driver::summarize_with_fairness(world, job.settings, simulation.round_count());
  const std::string thumbnail_png = render_thumbnail(world);
  if (!try_update([](Job&) {})) return;
  const std::string map_id =
      carousel_->add_map(summary, thumbnail_png, [&](const std::filesystem::path& path) {
        storage::write_world(path, world, simulation.snapshot(), summary.to_metadata());
      });
  update_job(job.id, [&](Job& entry) {
    entry.state = JobState::done;
    entry.map_id = map_id;
  });
}

bool JobQueue::update_job(std::int64_t id, const std::function<void(Job&)>& update) {
  const std::scoped_lock lock(mutex_);
  const auto job = std::ranges::find(jobs_, id, &Job::id);
  if (job == jobs_.end() || !job->is_active()) return false;
  update(*job);
  return true;
}

Job& JobQueue::find_job(std::int64_t id) {
  const auto job = std::ranges::find(jobs_, id, &Job::id);
  if (job == jobs_.end())
    throw HttpError(HttpStatus::not_found, std::format("no job has id {}", id));
  return *job;
}

}  // namespace worldfarm::web
