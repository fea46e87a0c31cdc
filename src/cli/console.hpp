// Log messages and progress on standard error.
#pragma once

#include <string>

#include "worldfarm/driver/run.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::cli {

/// Writes one line. Write errors are ignored, so that an unwritable log does not end a run.
void log_to_stderr(const std::string& line);

/// Shows progress as a bar if standard error is a terminal, and otherwise as rate-limited lines.
class Console {
 public:
  Console();
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void log(const std::string& line);
  void show_round_progress(int round, int round_count, double seconds_left);
  /// `fraction` is from 0 to 1. A final update bypasses the rate limit if any earlier one was
  /// shown.
  void show_progress(double fraction, const std::string& status, bool is_final = false);
  /// The console must outlive the callbacks.
  driver::RunCallbacks make_callbacks();

 private:
  bool is_update_due(bool is_final) const;
  void draw_bar(double fraction, const std::string& status);
  void erase_bar();

  bool is_terminal_, is_bar_visible_ = false, has_logged_progress_ = false;
  Timer update_timer_;
  double update_interval_s_;
};

}  // namespace worldfarm::cli
