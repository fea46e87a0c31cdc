// Writes a job's inputs to its directory, and removes them again if the submission fails.
#pragma once

#include "submission.hpp"
#include "worldfarm/slurm/submission.hpp"

namespace worldfarm::cli {

slurm::SubmittedJob stage_and_submit(const PreparedSubmission& prepared);

}  // namespace worldfarm::cli
