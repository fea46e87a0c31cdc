// Surface types: land, seas, lakes and salt pans.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace worldfarm {

/// The surface type of a cell. Lakes and salt pans count toward the land fraction; seas do not.
enum class Cover : std::uint8_t { land, ocean, inland_sea, lake, salt_lake, salt_pan };
inline constexpr std::array<std::string_view, 6> cover_names{"land", "ocean",     "inland_sea",
                                                             "lake", "salt_lake", "salt_pan"};

constexpr bool is_sea(Cover cover) { return cover == Cover::ocean || cover == Cover::inland_sea; }
constexpr bool is_lake(Cover cover) { return cover == Cover::lake || cover == Cover::salt_lake; }
constexpr bool is_water(Cover cover) { return is_sea(cover) || is_lake(cover); }

/// The flow direction of a cell without a receiver. Other values index Grid::neighborhood().
inline constexpr std::uint8_t no_flow = 255;

}  // namespace worldfarm
