// Directories of release 0.2.0, which have no record.
#pragma once

#include "worldfarm/driver/run_directory.hpp"

namespace worldfarm::driver {

/// Creates the directory's record if it has none. Only files that prove their origin are recorded,
/// so that any other is kept. The caller holds the directory's lock.
void create_missing_record(const RunDirectory& directory);

}  // namespace worldfarm::driver
