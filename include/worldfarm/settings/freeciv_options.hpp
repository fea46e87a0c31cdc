#pragma once

#include "worldfarm/formats/freeciv_options.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm {

/// Accepts unresolved settings. Reads no file and does not throw.
formats::FreecivOptions parse_freeciv_options(const Settings& settings);

/// Throws a UsageError if the `freeciv.*` keys conflict with one another or with `extended`.
void check_freeciv_settings(const Settings& settings);

}  // namespace worldfarm
