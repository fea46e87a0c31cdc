// Conversion between Settings and the fields of the page's settings form.
#pragma once

#include <string>

#include "http_message.hpp"
#include "worldfarm/settings/settings.hpp"

namespace worldfarm::web {

/// The schema of the keys that the form has. None of them is a file path.
Json describe_form_keys();
Json describe_presets();

/// Throws a UsageError for an invalid value, or a key that the form does not have.
Settings parse_form_settings(const FormFields& fields);
/// Resolves settings from the form, for this program's model version.
Settings resolve_form_settings(const Settings& form_settings);

/// The value of each form key that has one.
Json get_form_values(const Settings& settings);
/// The effective `values` of the form, and the equivalent `command`. A random seed is omitted,
/// because each job draws a new one.
Json describe_effective_settings(const Settings& form_settings, Settings resolved);

/// Parses an uploaded manifest, or an image or scenario with an embedded one. Returns the form
/// `values` that reproduce its world, and its `ignored_keys`. The values include `model` only if
/// this program would generate a different world.
Json import_settings(const std::string& upload);

}  // namespace worldfarm::web
