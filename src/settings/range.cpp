#include "worldfarm/settings/range.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>

namespace worldfarm {
namespace {

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<std::int64_t> consume_integer(std::string_view& text) {
  skip_blanks(text);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || text.front() == '-') return std::nullopt;
  text.remove_prefix(end - text.data());
  // `.000` is not accepted: it is a thousands separator in many European locales.
  if (consume_prefix(text, ".0")) consume_prefix(text, "0");
  skip_blanks(text);
  return number;
}

}  // namespace

std::optional<IntegerRange> parse_integer_range(std::string_view input) {
  const auto first = consume_integer(input);
  if (!first) return std::nullopt;
  if (input.empty()) return IntegerRange{*first, *first};
  for (const std::string_view separator :
       {"...", "..", "…", "-", "–", "—", ":", "to", "To", "TO"}) {
    if (!consume_prefix(input, separator)) continue;
    const auto last = consume_integer(input);
    if (last && input.empty()) return IntegerRange{*first, *last};
    break;
  }
  return std::nullopt;
}

}  // namespace worldfarm
