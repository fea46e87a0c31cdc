// Parses and formats setting values. Each parser throws a UsageError whose message is a predicate
// to follow "KEY = VALUE ", such as "is not an integer".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/grid/box.hpp"
#include "worldfarm/settings/keys.hpp"

namespace worldfarm {

std::int64_t parse_integer(std::string_view input);
double parse_real(std::string_view input);
bool is_bool_literal(std::string_view input);
bool parse_bool(std::string_view input);
Size parse_size(std::string_view input);
Box parse_box(std::string_view input);
/// Converts `90s`, `5min`, `2h`, `1d`, `1h30min`, `HH:MM:SS` or `D-HH:MM:SS` to seconds.
double parse_duration(std::string_view input);
/// Splits at newlines if there are any, so that items can contain commas; otherwise at commas.
std::vector<std::string> parse_list(std::string_view input);

std::string format_size(Size size);
std::string format_box(Box box);
std::string format_duration(double seconds);
std::string format_list(const std::vector<std::string>& items);

/// Validates `input` and returns its canonical text. An error message includes the key and value.
std::string normalize_value(const Key& key, std::string_view input);
/// For help texts: "0 to 100", "WxH", "none, x or xy".
std::string describe_accepted_values(const Key& key);

/// Ignores case, `-`, `_` and spaces. Throws a UsageError that suggests the closest key.
const Key& find_key(std::string_view name);
/// The candidate with the smallest edit distance from `input`.
std::string find_closest_match(std::string_view input, const std::vector<std::string>& candidates);

/// Quotes any string as one word for a POSIX shell.
std::string quote_for_shell(std::string_view word);

}  // namespace worldfarm
