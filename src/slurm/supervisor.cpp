#include "worldfarm/slurm/supervisor.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <format>
#include <fstream>
#include <system_error>

#include "current_job.hpp"
#include "launcher.hpp"
#include "subprocess.hpp"
#include "worldfarm/driver/stop_file.hpp"

namespace worldfarm::slurm {
namespace {
namespace fs = std::filesystem;

constexpr int stopped_exit_status = 75;
/// Names the file that the ranks create when they stop cleanly.
constexpr const char* stop_marker_variable = "WORLDFARM_STOP_MARK";
/// The interval at which the creation of the stop file is retried, and at which progress is
/// checked after the time limit.
constexpr timespec supervisor_poll_interval{.tv_sec = 1, .tv_nsec = 0};

/// Blocks the signals that the supervisor waits for, and returns them. They stay blocked, because
/// requeueing sends SIGTERM to this process.
sigset_t block_supervised_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT, SIGCHLD}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

/// The state of one call of `supervise_job`.
class Supervisor {
 public:
  explicit Supervisor(const SupervisedJob& job)
      : job_(job),
        slurm_job_(job.log),
        stop_file_(make_control_path("stop")),
        stop_marker_(make_control_path("stopped")) {}

  int run_job() {
    // The child inherits this, so it survives a SIGUSR1 that is sent to all of the job's processes.
    // Setting it discards a pending SIGUSR1, so it precedes the blocking.
    std::signal(SIGUSR1, SIG_IGN);
    const sigset_t signals = block_supervised_signals();
    remove_control_files();  // an earlier allocation of this job may have been killed
    initial_progress_ = job_.get_progress_token();
    const pid_t child = launch_ranks(job_.launcher, job_.command,
                                     {{driver::stop_file_variable, stop_file_.string()},
                                      {stop_marker_variable, stop_marker_.string()}});
    const int exit_status = wait_for_launcher(child, signals);
    const bool had_stop_marker = remove_control_files();
    if (has_requeued_) return stopped_exit_status;
    if (!had_stop_marker && exit_status == 0) return 0;

    // Slurm signals the ranks before this process, so they may exit before SIGTERM arrives here.
    const bool was_stopped = had_stop_marker || exit_status == stopped_exit_status ||
                             exit_status == 128 + SIGUSR1 || has_timed_out_ ||
                             slurm_job_.has_timed_out();
    if (!was_stopped) return exit_status;
    if (!slurm_job_.id().empty()) requeue_after_stop();
    return stopped_exit_status;
  }

 private:
  /// The name is unique to the job, so a stale file does not affect another job.
  fs::path make_control_path(const char* kind) const {
    const std::string& job_id = slurm_job_.id();
    return fs::absolute(job_.directory) /
           std::format(".{}-{}", kind, job_id.empty() ? std::format("pid{}", getpid()) : job_id);
  }

  /// Returns whether the stop marker existed.
  bool remove_control_files() const {
    std::error_code ignored;  // the command reports an inaccessible directory itself
    fs::remove(stop_file_, ignored);
    return fs::remove(stop_marker_, ignored);
  }

  bool has_progressed() const { return job_.get_progress_token() != initial_progress_; }

  /// Returns the launcher's exit status. It is sent no signal, since launchers variously forward
  /// SIGUSR1, ignore it or die of it.
  int wait_for_launcher(pid_t child, const sigset_t& signals) {
    bool is_stopping = false, has_stop_file = false;
    int wait_status = 0;
    while (waitpid(child, &wait_status, WNOHANG) == 0) {
      const int signal = sigtimedwait(&signals, nullptr, &supervisor_poll_interval);
      if (signal == SIGCHLD) continue;
      if (signal > 0 && !is_stopping) {
        is_stopping = true;
        job_.log("Received a stop signal. The ranks stop after their current step.");
      }
      // This fails until the command has created its directory.
      if (is_stopping && !has_stop_file) has_stop_file = std::ofstream(stop_file_).good();
      if (signal == SIGTERM && !has_timed_out_) check_time_limit();
      // Slurm kills this process together with the ranks, so it cannot wait for them.
      if (has_timed_out_ && !has_requeued_ && has_progressed()) {
        job_.log(std::format("Job {} made progress before its time limit.", slurm_job_.id()));
        slurm_job_.requeue();
        has_requeued_ = true;
      }
    }
    return to_exit_status(wait_status);
  }

  void check_time_limit() {
    has_timed_out_ = slurm_job_.has_timed_out();
    if (!has_timed_out_) return;
    job_.log(
        std::format("Job {} reached its time limit before the ranks stopped.", slurm_job_.id()));
    if (!has_progressed()) {
      job_.log(
          "It has made no progress, so it requeues itself only if the ranks save work before Slurm "
          "kills them. Otherwise submit it with a longer time limit.");
    }
  }

  void requeue_after_stop() const {
    const std::string& job_id = slurm_job_.id();
    if (!slurm_job_.can_requeue()) {
      job_.log(std::format("Slurm is terminating job {}, so it does not requeue itself.", job_id));
    } else if (!has_progressed()) {
      job_.log(std::format(
          "Job {} made no progress, so it does not requeue itself. Submit it with a longer time "
          "limit.",
          job_id));
    } else {
      slurm_job_.requeue();
    }
  }

  const SupervisedJob& job_;
  CurrentJob slurm_job_;
  fs::path stop_file_, stop_marker_;
  std::string initial_progress_;
  bool has_timed_out_ = false, has_requeued_ = false;
};

}  // namespace

int supervise_job(const SupervisedJob& job) { return Supervisor(job).run_job(); }

bool report_clean_stop(const Communicator& communicator) {
  const char* stop_marker = std::getenv(stop_marker_variable);
  return stop_marker != nullptr && (!communicator.is_root() || std::ofstream(stop_marker).good());
}

}  // namespace worldfarm::slurm
