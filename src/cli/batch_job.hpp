// Helpers for `submit` and `supervise`, which wrap another command in a Slurm job.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "command.hpp"

namespace worldfarm::cli {

/// Throws a UsageError that lists the valid names unless the command can run as a job.
const Command& get_batch_command(const std::string& name);

/// The directory that the command writes to. A requeued job must use the same one, so this throws
/// a UsageError where the command would generate a name.
std::filesystem::path get_job_directory(std::string_view command_name, const Arguments& arguments);

std::filesystem::path get_executable_path();

}  // namespace worldfarm::cli
