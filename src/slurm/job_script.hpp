// Renders a job script from a template in jobs/.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/settings/slurm_options.hpp"
#include "worldfarm/slurm/submission.hpp"

namespace worldfarm::slurm {

/// The second line of every rendered script. A later submission overwrites only files that have it.
inline constexpr std::string_view generated_script_marker =
    "# Filled in by worldfarm submit, which may replace this file.";

/// The part of an sbatch option before its value: `--qos` for `--qos=long`.
std::string get_option_name(const std::string& option);

/// Returns unquoted options. The user's come last, so that they override the others.
std::vector<std::string> make_sbatch_options(const Submission& submission,
                                             const SlurmOptions& options);

std::string render_job_script(const Submission& submission, const SlurmOptions& options);

}  // namespace worldfarm::slurm
