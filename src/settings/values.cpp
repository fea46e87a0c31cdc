#include "worldfarm/settings/values.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm {
namespace {

constexpr double minute_s = 60, hour_s = 3600, day_s = 86400;
constexpr double max_duration_s = 3650 * day_s;

template <class Number>
std::optional<Number> try_parse_number(std::string_view input) {
  input = text::trim(input);
  if (input.starts_with('+')) input.remove_prefix(1);
  Number number{};
  const auto [parsed_end, error] =
      std::from_chars(input.data(), input.data() + input.size(), number);
  if (error != std::errc{} || parsed_end != input.data() + input.size() ||
      !std::isfinite(double(number))) {
    return std::nullopt;
  }
  return number;
}

/// Returns an empty vector unless `input` is exactly `count` separated integers.
std::vector<int> parse_integer_tuple(std::string_view input, std::string_view separators,
                                     std::size_t count) {
  std::vector<int> numbers;
  for (const std::string& field : text::split(input, separators)) {
    const auto number = try_parse_number<int>(field);
    if (!number) return {};
    numbers.push_back(*number);
  }
  if (numbers.size() != count) return {};
  return numbers;
}

std::optional<bool> try_parse_bool(std::string_view input) {
  const std::string word = text::to_lower(text::trim(input));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

std::optional<double> get_seconds_per_unit(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 5> units{
      {{" ms ", 0.001},
       {" s sec secs second seconds ", 1},
       {" m min mins minute minutes ", minute_s},
       {" h hr hrs hour hours ", hour_s},
       {" d day days ", day_s}}};
  for (const auto& [names, seconds] : units) {
    if (names.contains(std::format(" {} ", unit))) return seconds;
  }
  return std::nullopt;
}

/// Parses a sequence of amounts with units, such as `1h30min`, to seconds.
std::optional<double> parse_unit_duration(std::string_view remaining) {
  constexpr std::string_view digits = "0123456789.";
  double total = 0;
  do {
    const std::size_t unit_start = std::min(remaining.find_first_not_of(digits), remaining.size());
    const std::size_t end = std::min(remaining.find_first_of(digits, unit_start), remaining.size());
    const auto amount = try_parse_number<double>(remaining.substr(0, unit_start));
    const auto unit =
        get_seconds_per_unit(text::trim(remaining.substr(unit_start, end - unit_start)));
    if (!amount || !unit) return std::nullopt;
    total += *amount * *unit;
    remaining.remove_prefix(end);
  } while (!remaining.empty());
  return total;
}

/// Parses `HH:MM:SS` or `D-HH:MM:SS` to seconds.
std::optional<double> parse_clock_duration(std::string_view clock) {
  int days = 0;
  if (const std::size_t dash = clock.find('-'); dash != std::string_view::npos) {
    days = try_parse_number<int>(clock.substr(0, dash)).value_or(-1);
    clock.remove_prefix(dash + 1);
  }
  const std::vector<int> fields = parse_integer_tuple(clock, ":", 3);
  if (fields.empty() || days < 0 || std::ranges::min(fields) < 0) return std::nullopt;
  return days * day_s + fields[0] * hour_s + fields[1] * minute_s + fields[2];
}

}  // namespace

std::int64_t parse_integer(std::string_view input) {
  if (const auto number = try_parse_number<std::int64_t>(input)) return *number;
  if (std::abs(try_parse_number<double>(input).value_or(0)) >= 0x1p63) {
    throw UsageError("is too large; an integer must be below 2^63");
  }
  throw UsageError("is not an integer; write digits only, as in 1000");
}

double parse_real(std::string_view input) {
  // Adding zero converts -0 to 0, so that each number has one normalized text.
  if (const auto number = try_parse_number<double>(input)) return *number + 0.0;
  throw UsageError("is not a number; write it as in 33 or 33.5");
}

bool is_bool_literal(std::string_view input) { return try_parse_bool(input).has_value(); }

bool parse_bool(std::string_view input) {
  if (const auto flag = try_parse_bool(input)) return *flag;
  throw UsageError("is neither true nor false");
}

Size parse_size(std::string_view input) {
  std::string normalized(input);
  constexpr std::string_view times_sign = "\u00d7";
  if (const std::size_t position = normalized.find(times_sign); position != std::string::npos) {
    normalized.replace(position, times_sign.size(), 1, 'x');
  }
  const std::vector<int> sides = parse_integer_tuple(normalized, "xX*,", 2);
  if (sides.empty() || std::ranges::min(sides) < 1) {
    throw UsageError("is not a size; write WxH in cells, as in 512x256");
  }
  return {sides[0], sides[1]};
}

Box parse_box(std::string_view input) {
  const std::vector<int> fields = parse_integer_tuple(input, ",;", 4);
  // Half the range of an int, so that x + width and y + height cannot overflow.
  constexpr int max_coordinate = std::numeric_limits<int>::max() / 2;
  if (fields.empty() || std::ranges::min(fields) < 0 || std::ranges::max(fields) > max_coordinate ||
      fields[2] == 0 || fields[3] == 0) {
    throw UsageError("is not a region; write X,Y,W,H in cells, as in 100,40,64,32");
  }
  return {fields[0], fields[1], fields[2], fields[3]};
}

double parse_duration(std::string_view input) {
  const std::string normalized = text::to_lower(text::trim(input));
  const auto seconds =
      normalized.contains(':') ? parse_clock_duration(normalized) : parse_unit_duration(normalized);
  if (!seconds) throw UsageError("is not a duration; write it as in 90s, 5min, 2h or HH:MM:SS");
  if (*seconds > max_duration_s) throw UsageError("is too long; use at most ten years");
  return *seconds;
}

std::vector<std::string> parse_list(std::string_view input) {
  const bool has_newlines = input.contains('\n');
  std::vector<std::string> items = text::split(input, has_newlines ? "\n" : ",");
  std::erase(items, "");
  return items;
}

std::string format_size(Size size) { return std::format("{}x{}", size.width, size.height); }

std::string format_box(Box box) {
  return std::format("{},{},{},{}", box.x, box.y, box.width, box.height);
}

std::string format_duration(double seconds) {
  const auto is_multiple_of = [&](double unit) {
    return seconds > 0 && std::fmod(seconds, unit) == 0;
  };
  if (is_multiple_of(hour_s)) return text::format_number(seconds / hour_s) + "h";
  if (is_multiple_of(minute_s)) return text::format_number(seconds / minute_s) + "min";
  return text::format_number(std::round(seconds * 1000) / 1000) + "s";
}

std::string format_list(const std::vector<std::string>& items) {
  const bool has_commas =
      std::ranges::any_of(items, [](const std::string& item) { return item.contains(','); });
  return has_commas ? text::join(items, "\n") + "\n" : text::join(items, ",");
}

std::string quote_for_shell(std::string_view word) {
  const bool is_safe = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return c < 128 && (std::isalnum(c) != 0 || std::string_view("_-+=%@:,./").contains(char(c)));
  });
  if (is_safe) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

}  // namespace worldfarm
