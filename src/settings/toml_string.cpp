#include "toml_string.hpp"

#include <algorithm>
#include <sstream>
#include <string>
#include <string_view>

#include <toml++/toml.h>

namespace worldfarm {

std::string format_toml_string(std::string_view value) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value<std::string>(value),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

bool is_valid_toml_string(std::string_view value) {
  if (value.contains('\0')) return false;
  if (std::ranges::all_of(value, [](unsigned char c) { return c < 128; })) return true;
  try {
    return toml::parse("text = " + format_toml_string(value))["text"] == value;
  } catch (const toml::parse_error&) {
    return false;
  }
}

}  // namespace worldfarm
