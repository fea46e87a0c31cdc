// String values in TOML.
#pragma once

#include <string>
#include <string_view>

namespace worldfarm {

/// Quotes and escapes `value`.
std::string format_toml_string(std::string_view value);

/// Whether `value` survives a round trip through TOML: valid UTF-8 without NUL bytes.
bool is_valid_toml_string(std::string_view value);

}  // namespace worldfarm
