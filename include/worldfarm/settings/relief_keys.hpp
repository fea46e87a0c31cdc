// Converts the `relief.*` settings to the parameters of the relief methods.
#pragma once

#include "worldfarm/relief/relief.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm {

/// Fills in every member except `Params::imported`. `settings` must be resolved.
relief::Params parse_relief_params(const Settings& settings);

/// A step of Settings::resolved(). Replaces `relief.rules` with the values in that file, so that a
/// stored manifest does not depend on it. Explicit keys take precedence over the file.
void resolve_relief_rules(Settings& settings);

}  // namespace worldfarm
