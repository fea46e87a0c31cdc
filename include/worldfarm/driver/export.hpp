// The export command: writes further outputs of a stored world.
#pragma once

#include <filesystem>

#include "worldfarm/driver/callbacks.hpp"
#include "worldfarm/driver/run_outcome.hpp"
#include "worldfarm/driver/stored_world.hpp"
#include "worldfarm/parallel/communicator.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm::driver {

/// Writes the `formats` of a stored world, or of its `window`, and installs the scenario if
/// `install` is set. An empty `directory` selects the world's own run directory, if it has one. An
/// existing file that differs is overwritten only with `force`. Collective.
RunOutcome export_world(const WorldSource& source, const Settings& flags,
                        const std::filesystem::path& directory, const Communicator& communicator,
                        const RunCallbacks& callbacks);

}  // namespace worldfarm::driver
