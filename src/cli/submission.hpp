// Validates a command as if to run it, and converts it to a Slurm submission.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "arguments.hpp"
#include "worldfarm/driver/plan.hpp"
#include "worldfarm/slurm/slurm.hpp"

namespace worldfarm::cli {

struct PreparedSubmission {
  slurm::Submission submission;
  /// The run to record in the job's directory, unless it is already there.
  std::optional<driver::RunPlan> plan{};
  /// Empty for a command that takes no manifest.
  std::filesystem::path manifest_path{};
  /// The job's own copy, so that later edits to the user's manifest do not affect the queued job.
  std::string manifest{};
};

/// `arguments` are those of the wrapped command, plus `--site` and `--dry-run`. Writes nothing.
PreparedSubmission prepare_submission(const std::string& command_name, const Arguments& arguments);

}  // namespace worldfarm::cli
