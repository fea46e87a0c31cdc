#include "round_loop.hpp"

#include <array>
#include <cstdint>
#include <exception>
#include <stdexcept>

#include "sync_interval.hpp"
#include "worldfarm/parallel/root.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::driver {
namespace {

/// Finishing a large world is slow, so the last round is synced unless the previous sync is more
/// recent than this.
constexpr double final_sync_interval_s = 10;

/// The decisions that the ranks must take together between two rounds.
struct ControlFlags {
  bool stop, save_checkpoint, sync_checkpoint, render_preview, has_error;
};

/// The logical OR of each flag over all ranks, in a single reduction.
ControlFlags allreduce_control_flags(const Communicator& communicator, const ControlFlags& local) {
  std::array<std::int64_t, 5> flags{local.stop, local.save_checkpoint, local.sync_checkpoint,
                                    local.render_preview, local.has_error};
  communicator.allreduce_max(flags);
  return {flags[0] != 0, flags[1] != 0, flags[2] != 0, flags[3] != 0, flags[4] != 0};
}

/// Checks on the root rank that the directory is still this job's. Between commits the result
/// travels in the control flags, so that it costs no message of its own.
class OwnershipMonitor {
 public:
  OwnershipMonitor(const RunDirectoryLock& lock, const Communicator& communicator)
      : lock_(lock), communicator_(communicator) {}

  /// Checks if a commit follows, and otherwise periodically. Not collective.
  bool has_error(bool is_before_commit) {
    constexpr double check_interval_s = 0.25;
    if (!communicator_.is_root() ||
        (!is_before_commit && timer_.elapsed_seconds() < check_interval_s))
      return false;
    timer_.restart();
    try {
      lock_.check_owner();
    } catch (const std::runtime_error&) {
      error_ = std::current_exception();
    }
    return bool(error_);
  }

  /// Collective.
  void throw_if_lost() const {
    run_on_root(communicator_, [&] {
      if (error_) std::rethrow_exception(error_);
      lock_.check_owner();
    });
  }

 private:
  const RunDirectoryLock& lock_;
  const Communicator& communicator_;
  Timer timer_;
  std::exception_ptr error_;
};

}  // namespace

RunOutcome run_rounds(Simulation& simulation, const RoundLoopContext& context) {
  const auto& [options, communicator, lock, checkpoints, monitor, stop_condition, timings,
               is_restored] = context;
  const CheckpointInterval& interval = options.checkpoint_interval;
  const int first_round = simulation.round();
  const std::int64_t stop_round =
      options.stop_after_rounds ? first_round + *options.stop_after_rounds : -1;
  Timer save_timer, sync_timer, step_timer;
  OwnershipMonitor ownership(lock, communicator);

  for (;;) {
    const int round = simulation.round();
    const bool is_last = simulation.is_done();
    const bool is_save_scheduled =
        (interval.round_count > 0 && round % interval.round_count == 0) ||
        (interval.is_periodic() && (is_last || round == first_round));

    // This condition is the same on every rank, so all of them enter the reduction or none does.
    if (is_save_scheduled || round == stop_round || monitor.is_frame_due() ||
        simulation.is_sync_due()) {
      Timer phase_timer;
      const ControlFlags local_flags{
          .stop =
              stop_condition.should_stop(step_timer.restart()) || (round == stop_round && !is_last),
          .save_checkpoint =
              is_save_scheduled ||
              (interval.seconds > 0 && save_timer.elapsed_seconds() >= interval.seconds),
          .sync_checkpoint =
              sync_timer.elapsed_seconds() >= (is_last ? final_sync_interval_s : sync_interval_s),
          .render_preview = monitor.is_preview_due(),
          .has_error = checkpoints.has_failed() || ownership.has_error(is_save_scheduled)};
      const ControlFlags flags = allreduce_control_flags(communicator, local_flags);
      timings.control_reduction_s += phase_timer.restart();
      const bool is_commit_unchecked = flags.stop ||
                                       (flags.sync_checkpoint && checkpoints.needs_sync()) ||
                                       (flags.save_checkpoint && !is_save_scheduled);
      if (flags.has_error || is_commit_unchecked) ownership.throw_if_lost();
      if (flags.has_error) checkpoints.throw_if_failed();
      monitor.report_round(flags.render_preview);

      phase_timer.restart();
      const bool is_already_saved = is_restored && round == first_round;
      if ((flags.save_checkpoint || flags.stop) && !is_already_saved) {
        checkpoints.save(simulation.snapshot());
        save_timer.restart();
      }
      if (flags.stop || (flags.sync_checkpoint && checkpoints.needs_sync())) {
        sync_timer.restart();
        checkpoints.sync();
      }
      timings.checkpoints_s += phase_timer.restart();
      if (flags.stop) return RunOutcome::stopped;
      if (is_last) return RunOutcome::done;
    }

    simulation.advance();
    stop_condition.record_progress();
    timings.cell_round_count += double(simulation.domain().grid().cell_count());
  }
}

}  // namespace worldfarm::driver
