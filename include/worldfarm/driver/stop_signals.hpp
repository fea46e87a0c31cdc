#pragma once

namespace worldfarm::driver {

/// While this object exists, SIGUSR1, SIGTERM or SIGINT on any rank stops a run at the end of a
/// round, and a second SIGINT terminates the process immediately. Construct it before initializing
/// MPI, so that an early signal is not fatal.
class StopSignalHandler {
 public:
  StopSignalHandler();
  ~StopSignalHandler();
  StopSignalHandler(const StopSignalHandler&) = delete;
  StopSignalHandler& operator=(const StopSignalHandler&) = delete;

  static bool is_stop_requested();
};

}  // namespace worldfarm::driver
