#pragma once

namespace worldfarm::driver {

/// `stopped` means that the work was interrupted cleanly and can be resumed.
enum class RunOutcome { done, stopped };

}  // namespace worldfarm::driver
