// Runs inside a Slurm job: launches the ranks, stops them on a signal and requeues the job.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm::slurm {

struct SupervisedJob {
  std::vector<std::string> launcher;  ///< with its arguments; may be empty
  std::vector<std::string> command;   ///< the program and its arguments
  std::filesystem::path directory;    ///< the command's output directory
  /// Returns a string that changes whenever the command has saved work.
  std::function<std::string()> get_progress_token;
  std::function<void(const std::string& line)> log;
};

/// Runs the command and returns its exit status. On SIGUSR1, SIGTERM or SIGINT, creates the stop
/// file that the ranks poll. Requeues the job if the command stops (75) or reaches Slurm's time
/// limit, provided that it has made progress and that the job was not canceled.
int supervise_job(const SupervisedJob& job);

/// When one rank exits with a nonzero status, a launcher may kill the others and report that
/// instead. So supervised ranks record a clean stop in a marker file, and exit with status 0 if
/// this returns true.
bool report_clean_stop(const Communicator& communicator);

}  // namespace worldfarm::slurm
