// A stop request that reaches the ranks through the file system, whatever their launcher.
#pragma once

#include <filesystem>

#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/util/timer.hpp"

namespace worldfarm::driver {

/// The environment variable that names the stop file. `worldfarm supervise` sets it.
inline constexpr const char* stop_file_variable = "WORLDFARM_STOP_FILE";

/// Detects the creation of the stop file. The root rank polls once a second, and each of the N
/// ranks otherwise once in N seconds, so the load on the file system does not grow with N.
class StopFilePoller {
 public:
  explicit StopFilePoller(const Communicator& communicator);

  /// Makes no system call between polls, and remains true once it is true. Not thread-safe.
  bool is_stop_requested();

 private:
  std::filesystem::path stop_file_;  ///< empty if the variable is unset
  double poll_interval_s_;
  Timer poll_timer_;
  bool has_polled_ = false, is_stop_requested_ = false;
};

}  // namespace worldfarm::driver
