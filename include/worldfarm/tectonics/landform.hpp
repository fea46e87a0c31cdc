#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace worldfarm {

/// The geological origin of a cell. A `basin` has thick sediment; `volcano` marks a volcanic
/// region: an arc above a subducting plate, or a hotspot.
// clang-format off
enum class Landform : std::uint8_t {
  none, young_range, old_range, volcano, rift, trench, ocean_ridge, basin, delta, fjord, crater };
inline constexpr std::array<std::string_view, 11> landform_names{
  "none", "young_range", "old_range", "volcano", "rift", "trench", "ocean_ridge", "basin", "delta",
  "fjord", "crater"};
// clang-format on

}  // namespace worldfarm
