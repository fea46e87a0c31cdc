// Copies of a run's `relief.file` and `freeciv.mapping` in its record, so that the world can still
// be exported, refined and aged after the originals have been moved.
#pragma once

#include "worldfarm/driver/run_directory.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm::driver {

/// The caller holds the directory's lock.
void store_input_copies(const RunDirectory& directory, const Settings& settings);
/// Removes the copies of files that `settings` do not name. The caller holds the directory's lock.
void remove_unused_input_copies(const RunDirectory& directory, const Settings& settings);
/// Returns `settings` with the path of its copy for each input file that no longer exists.
Settings locate_moved_inputs(const RunDirectory& directory, Settings settings);

}  // namespace worldfarm::driver
