#include "worldfarm/driver/run.hpp"

#include <malloc.h>

#include <exception>
#include <format>
#include <memory>
#include <optional>
#include <string>

#include "directory_claim.hpp"
#include "outputs.hpp"
#include "progress_monitor.hpp"
#include "round_loop.hpp"
#include "run_timings.hpp"
#include "worldfarm/driver/estimate.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/driver/thread_count.hpp"
#include "worldfarm/driver/verify.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/storage/checkpoints.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

/// A run logs its estimate only if that is at least this long.
constexpr double min_logged_estimate_s = 20;

/// The state of one call of `execute_run`.
class RunExecutor {
 public:
  RunExecutor(const RunPlan& plan, const Communicator& communicator, const RunCallbacks& callbacks)
      : plan_(plan),
        config_(recipe_of(plan.settings)),
        directory_{plan.directory},
        communicator_(communicator),
        callbacks_(callbacks),
        stop_condition_(plan.options, communicator, callbacks),
        threads_(plan.options, communicator, callbacks) {}

  RunOutcome execute_plan() {
    RunEstimate estimate =
        estimate_run(plan_.settings, communicator_.size(), threads_.thread_count());
    communicator_.run_collectively([&] {
      if (plan_.has_world) return;
      check_memory_limit(estimate, config_.size, threads_.ranks_on_node());
      check_checkpoint_volume(estimate, plan_.options);
    });

    const RunDirectoryLock lock(plan_.directory, communicator_, callbacks_);
    bool has_world = false;
    run_on_root(communicator_, [&] { has_world = claim_directory(plan_, lock, callbacks_.log); });
    if (communicator_.allreduce_or(has_world)) return finish_outputs(lock);

    for (const std::string& line : plan_.messages) log_line(line);
    // The measured rates vary, so only the root rank, which reports, takes them into account.
    run_on_root(communicator_, [&] {
      // Measuring the file system would add a few percent to a shorter run.
      if (estimate.seconds >= min_logged_estimate_s) {
        estimate = estimate_run(
            plan_.settings, estimate.rank_count, estimate.thread_count,
            probe_checkpoint_file_system(plan_.settings, plan_.directory, callbacks_.log));
        log_line(format_estimate(estimate, plan_.settings));
      }
      if (!plan_.has_checkpoint) warn_if_disk_is_low(estimate);
    });
    const RunOutcome outcome = simulate_world(lock, estimate) == RunOutcome::done
                                   ? finish_outputs(lock)
                                   : RunOutcome::stopped;
    for (const std::string& line :
         timings_.format_report(communicator_, threads_.thread_count(), timer_.elapsed_seconds())) {
      log_line(line);
    }
    return outcome;
  }

 private:
  void log_line(const std::string& line) const { log_on_root(communicator_, callbacks_, line); }

  void warn_if_disk_is_low(const RunEstimate& estimate) const {
    std::error_code error;
    const auto free_bytes = double(fs::space(plan_.directory, error).available);
    if (error || free_bytes >= estimate.disk_bytes) return;
    log_line(std::format("Warning: this run needs about {} of disk space, and {} has {} free.",
                         format_approximate_bytes(estimate.disk_bytes), plan_.directory.string(),
                         format_approximate_bytes(free_bytes)));
  }

  /// Runs the remaining rounds and writes world.h5, unless the run is stopped.
  RunOutcome simulate_world(const RunDirectoryLock& lock, const RunEstimate& estimate) {
    storage::CheckpointIdentity identity = make_checkpoint_identity(plan_.settings);
    identity.accepts_older_model = plan_.options.new_model;
    auto checkpoints = std::make_unique<storage::CheckpointStore>(directory_.checkpoint_path(),
                                                                  identity, communicator_);
    std::optional<SavedState> initial_state =
        checkpoints->restore([&](const auto& line) { log_line(line); });
    const bool is_restored = initial_state.has_value();
    if (is_restored) {
      log_line(std::format("Resuming from the checkpoint of round {}.", initial_state->round));
    } else if (plan_.parent) {
      communicator_.run_collectively([&] { initial_state = plan_.parent->open().state; });
    } else {
      check_model_reproducible(plan_.settings);
    }
    Simulation simulation = initial_state ? Simulation(config_, communicator_, *initial_state)
                                          : Simulation(config_, communicator_);
    initial_state.reset();

    ProgressMonitor monitor(
        plan_, simulation, callbacks_,
        CostModel(config_, plan_.options.checkpoint_interval, communicator_.size(),
                  threads_.thread_count(), estimate.output_seconds, estimate.file_system));
    const RunOutcome outcome = run_rounds(simulation, {.options = plan_.options,
                                                       .communicator = communicator_,
                                                       .lock = lock,
                                                       .checkpoints = *checkpoints,
                                                       .monitor = monitor,
                                                       .stop_condition = stop_condition_,
                                                       .timings = timings_,
                                                       .is_restored = is_restored});
    checkpoints.reset();  // releases its buffers and files before the peak of memory use
    timings_.simulation_phases = simulation.timings();
    if (outcome == RunOutcome::stopped) {
      log_line(std::format("Stopped after round {} of {}.", simulation.round(),
                           simulation.round_count()));
    } else {
      write_world_file(simulation, lock);
    }
    return outcome;
  }

  void write_world_file(Simulation& simulation, const RunDirectoryLock& lock) {
    const World world = simulation.finish();
    timings_.simulation_phases = simulation.timings();
    const Timer phase_timer;
    WorldSummary summary = summarize_world(world, plan_.settings, simulation.round_count());
    summary.timings = timings_.compute_ns_per_cell_round(communicator_);
    run_on_root(communicator_, [&] { lock.check_owner(); });
    const auto record_world = [&](const fs::path& temporary) {
      RecordedOutput(directory_, world_filename)
          .prepare_replacement({.world_digest = summary.digest, .files = hash_output(temporary)},
                               lock, callbacks_.log);
    };
    storage::write_world(directory_.world_path(), world, simulation.snapshot(),
                         summary.to_metadata(), record_world);
    timings_.world_file_s = phase_timer.elapsed_seconds();
    stop_condition_.record_progress();
  }

  /// Removes what the run replaces, writes the outputs and removes the checkpoints.
  RunOutcome finish_outputs(const RunDirectoryLock& lock) {
    malloc_trim(0);  // releases the simulation's heap, which is too fragmented for the outputs
    const Timer phase_timer;
    OutputRequest request{.source = {directory_.world_path()},
                          .settings = plan_.settings,
                          .options = plan_.options,
                          .repairs_outputs = true};
    run_on_root(communicator_, [&] {
      const std::optional<RunRecord> record = DirectoryRecord(directory_.record_path()).read_run();
      if (record && record->is_forced) request.options.force = true;
      remove_replaced_outputs(lock, callbacks_.log);
    });
    request.options.force = communicator_.allreduce_or(request.options.force);
    RunOutcome outcome = RunOutcome::done;
    try {
      outcome = write_outputs(request, lock, stop_condition_, communicator_, callbacks_);
    } catch (const std::exception&) {
      if (communicator_.is_root()) log_world_file_state();
      throw;
    }
    if (outcome == RunOutcome::done) {
      run_on_root(communicator_, [&] {
        if (plan_.options.time_lapse) write_time_lapse(lock, callbacks_);
        finish_run_directory(plan_, lock, callbacks_.log);
      });
    }
    timings_.outputs_s = phase_timer.elapsed_seconds();
    return outcome;
  }

  /// After an output has failed, tells whether the cause may be world.h5.
  void log_world_file_state() const {
    const fs::path file = directory_.world_path();
    const storage::VerificationReport report = storage::verify_world_file(file);
    if (report.problems.empty()) {
      log_line(std::format("The world itself is saved in {}.", file.string()));
    } else if (!report.problems.front().is_io_error && fs::exists(file)) {
      log_line(
          std::format("To repair {}: {}", file.string(), format_regenerate_command(directory_)));
    }
  }

  const RunPlan& plan_;
  SimulationConfig config_;
  RunDirectory directory_;
  const Communicator& communicator_;
  const RunCallbacks& callbacks_;
  Timer timer_;
  StopCondition stop_condition_;
  ScopedThreadCount threads_;
  RunTimings timings_;
};

std::string format_resume_command(const RunPlan& plan) {
  std::string command = "worldfarm resume " + quote_path_argument(plan.directory);
  // The manifest does not store these options, so the command must repeat them.
  if (plan.options.is_checkpoint_interval_explicit) {
    command +=
        " --checkpoint.every " + format_checkpoint_interval(plan.options.checkpoint_interval);
  }
  if (plan.options.install) command += " --install";
  return command;
}

}  // namespace

RunOutcome execute_run(const RunPlan& plan, const Communicator& communicator,
                       const RunCallbacks& callbacks) {
  const RunOutcome outcome = RunExecutor(plan, communicator, callbacks).execute_plan();
  log_on_root(communicator, callbacks,
              outcome == RunOutcome::done ? "The world is in " + plan.directory.string()
                                          : "To resume: " + format_resume_command(plan));
  return outcome;
}

RunOutcome execute_run(const Settings& settings, const fs::path& directory,
                       const Communicator& communicator, const RunCallbacks& callbacks) {
  return execute_run(plan_run(settings, directory, communicator), communicator, callbacks);
}

}  // namespace worldfarm::driver
