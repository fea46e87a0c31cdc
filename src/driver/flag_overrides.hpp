#pragma once

#include <initializer_list>
#include <string_view>

#include "worldfarm/settings/settings.hpp"

namespace worldfarm::driver {

/// A stored world's settings, overridden by `flags`. Throws a UsageError if a flag would change a
/// world key that is not in `mutable_keys`.
Settings apply_flag_overrides(Settings stored, const Settings& flags,
                              std::initializer_list<std::string_view> mutable_keys = {});

}  // namespace worldfarm::driver
