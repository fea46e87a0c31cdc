// Renders a job script from a template in jobs/, and submits it with sbatch.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "worldfarm/settings/settings.hpp"
#include "worldfarm/slurm/job_sizing.hpp"

namespace worldfarm::slurm {

struct Submission {
  std::string command;  ///< run, resume, refine, export or farm; selects the template
  std::vector<std::string> arguments;
  Settings settings;  ///< provides the `slurm.*` keys
  Resources resources;
  std::filesystem::path directory;  ///< receives the script and the log
  std::filesystem::path program;    ///< the path of worldfarm on the compute nodes
};

/// The script changes to the current working directory, so relative arguments remain valid.
std::string render_job_script(const Submission& submission);

struct SubmittedJob {
  std::string id;
  std::string cluster;  ///< empty for the default cluster
  /// For an array, the log of its first task. Empty if `slurm.options` sets the log's path.
  std::filesystem::path log;
};

/// Writes the script into `submission.directory`, which must exist, and submits it. If sbatch
/// rejects it, removes the script again and throws.
SubmittedJob submit_job(const Submission& submission);

}  // namespace worldfarm::slurm
