// Parses integer ranges in the notations that users and spreadsheets write.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace worldfarm {

struct IntegerRange {
  std::int64_t first = 0, last = 0;  ///< inclusive
  bool operator==(const IntegerRange&) const = default;
};

/// Accepts `5`, `3..7`, `3-7`, `3–7`, `3:7` or `3 to 7`, and returns nullopt otherwise. The
/// integers are unsigned and may end in `.0`, as spreadsheets write them. `last` may be less than
/// `first`.
std::optional<IntegerRange> parse_integer_range(std::string_view input);

}  // namespace worldfarm
