#include "console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <format>

#include "worldfarm/driver/estimate.hpp"

namespace worldfarm::cli {
namespace {

constexpr double bar_interval_s = 0.1;
/// The log interval grows exponentially, so that a short run shows some progress and a long run's
/// log stays small.
constexpr double initial_log_interval_s = 0.5, max_log_interval_s = 300, log_interval_growth = 1.4;
constexpr int max_bar_width = 40, default_terminal_width = 80;

int get_terminal_width() {
  winsize window{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  return is_known ? window.ws_col : default_terminal_width;
}

}  // namespace

void log_to_stderr(const std::string& line) { std::fputs((line + "\n").c_str(), stderr); }

Console::Console()
    : is_terminal_(isatty(STDERR_FILENO) == 1),
      update_interval_s_(is_terminal_ ? bar_interval_s : initial_log_interval_s) {}

Console::~Console() { erase_bar(); }

void Console::log(const std::string& line) {
  erase_bar();
  log_to_stderr(line);
}

bool Console::is_update_due(bool is_final) const {
  return update_timer_.elapsed_seconds() >= update_interval_s_ ||
         (is_final && (is_bar_visible_ || has_logged_progress_));
}

void Console::show_round_progress(int round, int round_count, double seconds_left) {
  const bool is_final = round >= round_count;
  if (!is_update_due(is_final)) return;  // avoids formatting a status in every round
  const std::string remaining =
      is_final ? "finishing" : driver::format_approximate_duration(seconds_left) + " left";
  show_progress(is_final ? 1 : double(round) / round_count,
                std::format("round {} of {}, {}", round, round_count, remaining), is_final);
}

void Console::show_progress(double fraction, const std::string& status, bool is_final) {
  if (!is_update_due(is_final)) return;
  update_timer_.restart();
  if (is_terminal_) return draw_bar(fraction, status);
  log_to_stderr(status);
  has_logged_progress_ = true;
  update_interval_s_ = std::min(update_interval_s_ * log_interval_growth, max_log_interval_s);
}

void Console::draw_bar(double fraction, const std::string& status) {
  // A carriage return cannot overwrite a line that has wrapped.
  const int max_line_width = get_terminal_width() - 1;
  constexpr int frame_width = 3;  // "[" and "] "
  const int bar_width =
      std::clamp(max_line_width - int(status.size()) - frame_width, 0, max_bar_width);
  const int filled_width = int(bar_width * std::clamp(fraction, 0.0, 1.0));
  const std::string line = std::format("[{}{}] {}", std::string(filled_width, '#'),
                                       std::string(bar_width - filled_width, '.'), status);
  std::fputs(std::format("\r{}\033[K", line.substr(0, max_line_width)).c_str(), stderr);
  is_bar_visible_ = true;
}

void Console::erase_bar() {
  if (is_bar_visible_) std::fputs("\r\033[K", stderr);
  is_bar_visible_ = false;
}

driver::RunCallbacks Console::make_callbacks() {
  driver::RunCallbacks callbacks;
  callbacks.log = [this](const std::string& line) { log(line); };
  callbacks.on_progress = [this](int round, int round_count, double seconds_left) {
    show_round_progress(round, round_count, seconds_left);
  };
  return callbacks;
}

}  // namespace worldfarm::cli
