// Converts arguments to the driver's inputs. The commands share this with `submit`.
#pragma once

#include <string_view>

#include "arguments.hpp"
#include "worldfarm/driver/run.hpp"

namespace worldfarm::cli {

/// An existing world, and the settings that the command line overrides.
struct SourceArguments {
  driver::WorldSource source;
  Settings flags;  ///< without `seed` if the source is a library, where it selects the world
};

/// The first positional argument is the path of the world or library.
SourceArguments parse_source_arguments(const Arguments& arguments);

/// `command_name` is `run`, `resume` or `refine`. Collective.
driver::RunPlan make_run_plan(std::string_view command_name, const Arguments& arguments,
                              const Communicator& communicator);

}  // namespace worldfarm::cli
