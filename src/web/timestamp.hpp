// Wall-clock times in map ids and download file names.
#pragma once

#include <chrono>
#include <format>
#include <string>

namespace worldfarm::web {

using TimePoint = std::chrono::system_clock::time_point;

/// For example 20270102-184709. It is in UTC, so that lexicographic order is chronological.
inline std::string format_timestamp(TimePoint time) {
  return std::format("{:%Y%m%d-%H%M%S}", std::chrono::floor<std::chrono::seconds>(time));
}

}  // namespace worldfarm::web
