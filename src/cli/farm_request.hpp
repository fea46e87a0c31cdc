// Converts the arguments of `farm` to a FarmRequest. The command shares this with `submit farm`.
#pragma once

#include "arguments.hpp"
#include "worldfarm/farm/farm.hpp"

namespace worldfarm::cli {

/// `settings` is the result of `load_manifest_with_flags(arguments)`.
farm::FarmRequest make_farm_request(const Arguments& arguments, Settings settings);

}  // namespace worldfarm::cli
