// Explains why a submitted job has not started.
#pragma once

#include <optional>
#include <string>

#include "worldfarm/slurm/submission.hpp"

namespace worldfarm::slurm {

/// Waits up to two seconds for the scheduler to consider the job, and returns squeue's reason code.
/// Returns nullopt if the job is not pending, or if no reason is available.
std::optional<std::string> query_pending_reason(const SubmittedJob& job);

/// One or two sentences: what the reason code means for the job, and the remedy.
std::string get_pending_hint(const std::string& reason, const std::string& job_id);

}  // namespace worldfarm::slurm
