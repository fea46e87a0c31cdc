// Wall-clock timing.
#pragma once

#include <algorithm>
#include <chrono>
#include <string_view>
#include <utility>
#include <vector>

namespace worldfarm {

/// Seconds spent in each phase, in order of first occurrence. The names are string literals.
using Timings = std::vector<std::pair<std::string_view, double>>;

class Timer {
 public:
  /// Seconds since construction or the last restart.
  double elapsed_seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// Returns the elapsed seconds and starts a new interval.
  double restart() {
    const Clock::time_point previous = std::exchange(start_, Clock::now());
    return std::chrono::duration<double>(start_ - previous).count();
  }

  /// Adds the elapsed seconds to the total of `phase` and starts a new interval.
  void record_elapsed(std::string_view phase) {
    auto entry = std::ranges::find(timings_, phase, &Timings::value_type::first);
    if (entry == timings_.end()) entry = timings_.insert(entry, {phase, 0});
    entry->second += restart();
  }

  const Timings& timings() const { return timings_; }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  Timings timings_;
};

}  // namespace worldfarm
