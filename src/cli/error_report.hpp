// Reports a fatal error once, however many ranks it occurred on.
#pragma once

#include <string_view>

#include "worldfarm/parallel/communicator.hpp"

namespace worldfarm::cli {

/// If every rank calls this, the root prints its `message` and all return `exit_status`. If only
/// some do, the others would deadlock, so after a timeout one caller prints its message and aborts
/// all ranks. `communicator` must carry no other point-to-point messages.
int report_error(const Communicator& communicator, std::string_view message, int exit_status);

}  // namespace worldfarm::cli
