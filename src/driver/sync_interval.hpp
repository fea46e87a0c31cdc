#pragma once

namespace worldfarm::driver {

/// The time between two syncs of a checkpoint to disk. A node failure may cost at most 60 s of
/// work, and the sync itself takes some of that time.
inline constexpr double sync_interval_s = 45;

}  // namespace worldfarm::driver
