#include "error_report.hpp"

#include <algorithm>
#include <chrono>
#include <format>
#include <thread>

#include "console.hpp"

namespace worldfarm::cli {
namespace {
using namespace std::chrono_literals;

constexpr auto root_timeout = 3s;
/// The other ranks' timeouts are staggered, so that the first to expire aborts the rest before they
/// print the same error.
constexpr auto timeout_step_per_rank = 200ms;
constexpr int max_timeout_step_count = 100;

/// Returns whether `message_count` messages arrived within `timeout`.
bool wait_for_messages(const Communicator& communicator, int message_count,
                       std::chrono::milliseconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (message_count > 0 && std::chrono::steady_clock::now() < deadline) {
    if (communicator.try_receive()) {
      --message_count;
    } else {
      std::this_thread::sleep_for(1ms);
    }
  }
  return message_count == 0;
}

}  // namespace

int report_error(const Communicator& communicator, std::string_view message, int exit_status) {
  if (communicator.is_root()) {
    log_to_stderr(std::format("worldfarm: {}", message));
    if (!wait_for_messages(communicator, communicator.size() - 1, root_timeout))
      communicator.abort(exit_status);
    for (int rank = 1; rank < communicator.size(); ++rank) communicator.send(rank, "reported");
    return exit_status;
  }
  communicator.send(0, "failed");
  const auto timeout = 2 * root_timeout + std::min(communicator.rank(), max_timeout_step_count) *
                                              timeout_step_per_rank;
  if (wait_for_messages(communicator, 1, timeout)) return exit_status;
  log_to_stderr(std::format("worldfarm: rank {}: {}", communicator.rank(), message));
  communicator.abort(exit_status);
}

}  // namespace worldfarm::cli
