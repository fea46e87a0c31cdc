#include "worldfarm/driver/stop_signals.hpp"

#include <array>
#include <atomic>
#include <csignal>

namespace worldfarm::driver {
namespace {

// This is global because a signal handler takes no context argument.
std::atomic<bool> stop_signal_received = false;
static_assert(std::atomic<bool>::is_always_lock_free);

constexpr std::array stop_signals{SIGUSR1, SIGTERM, SIGINT};

}  // namespace

StopSignalHandler::StopSignalHandler() {
  stop_signal_received = false;
  for (const int signal : stop_signals) {
    struct sigaction action{};
    action.sa_handler = [](int) { stop_signal_received = true; };
    // Only a second SIGINT is fatal, since launchers may deliver the other signals twice.
    action.sa_flags = int(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
  }
  // A write beyond `ulimit -f` then fails with EFBIG, which is reported like any other I/O error.
  std::signal(SIGXFSZ, SIG_IGN);
}

StopSignalHandler::~StopSignalHandler() {
  // A late time-limit signal from Slurm must not make a finished job fail.
  std::signal(SIGUSR1, SIG_IGN);
  std::signal(SIGTERM, stop_signal_received ? SIG_IGN : SIG_DFL);
  std::signal(SIGINT, SIG_DFL);
}

bool StopSignalHandler::is_stop_requested() { return stop_signal_received; }

}  // namespace worldfarm::driver
