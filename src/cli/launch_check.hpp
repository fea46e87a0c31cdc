// Detects a launcher that started several tasks which MPI did not join into one communicator.
#pragma once

#include <string_view>

#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm::cli {

/// Throws a UsageError if the command writes files and this process is one of several such tasks,
/// each of which would repeat the whole command. WORLDFARM_INDEPENDENT_TASKS=1 permits that.
void check_tasks_are_connected(std::string_view command_name, const Communicator& communicator);

}  // namespace worldfarm::cli
