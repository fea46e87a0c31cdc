// String utilities.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace worldfarm::text {

/// Removes leading and trailing spaces, tabs and line ends.
std::string_view trim(std::string_view text);

/// Converts ASCII letters only.
std::string to_lower(std::string_view text);

/// The trimmed substrings between any of `separators`, including empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// `text` without its leading UTF-8 byte order mark, if it has one.
std::string_view strip_utf8_bom(std::string_view text);

/// The decimal integer at the start of `text`, or 0 if there is none or it overflows.
int parse_leading_integer(std::string_view text);

/// The shortest decimal text that parses back to `value`, with an exponent only below 1e-4 or from
/// 1e16 on. Stored manifests and checkpoint identities depend on this form, and `std::format("{}")`
/// differs from it: that writes 100000 as 1e+05.
std::string format_number(double value);

}  // namespace worldfarm::text
