// Applies the `relief.file` setting: imports the initial heights from a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "worldfarm/formats/import_options.hpp"
#include "worldfarm/relief/relief.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm {

/// Parses a `relief.range` value: `BLACK,WHITE` or `BLACK..WHITE`. Throws as values.hpp describes.
formats::HeightRange parse_height_range(std::string_view input);

formats::ImportOptions parse_import_options(const Settings& settings);

/// A step of Settings::resolved(). Validates the `relief.file`, if any, and sets the keys that
/// depend on it, such as `size`. Resolving the result again does not read the file.
void resolve_relief_file(Settings& settings);

/// For a run that starts without a checkpoint: throws a UsageError if the `relief.file` of the
/// resolved `settings` is missing or has changed. Returns a note if its height scale is a guess.
std::optional<std::string> check_relief_file(const Settings& settings);

/// The complete relief parameters of resolved settings. A `relief.file` is not opened until
/// `Params::imported` is called.
relief::Params make_relief_params(const Settings& settings);

}  // namespace worldfarm
