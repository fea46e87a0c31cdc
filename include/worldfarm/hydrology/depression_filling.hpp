// Global flow routing: depression filling, flow accumulation and drainage basin labels.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "worldfarm/hydrology/cover.hpp"
#include "worldfarm/parallel/connected_components.hpp"

namespace worldfarm::hydrology {

/// The water surface height in the high 32 bits, and the path cost across a flat to its outlet in
/// the low 32 bits. A lake is thus exactly level, yet each of its cells has a lower neighbor.
using FloodLevel = std::uint64_t;
inline constexpr FloodLevel unreached = ~FloodLevel{0};

constexpr FloodLevel encode_flood_level(float height_m) {
  const auto bits = std::bit_cast<std::uint32_t>(height_m + 0.0f);
  return FloodLevel{bits ^ (std::uint32_t(std::int32_t(bits) >> 31) | 0x80000000U)} << 32;
}
constexpr float decode_flood_height(FloodLevel level) {
  const auto key = std::uint32_t(level >> 32);
  return std::bit_cast<float>((key >> 31) != 0 ? key ^ 0x80000000U : ~key);
}

/// The path cost of a cell of a flat. It is pseudorandom, so that rivers meander over plains.
std::uint32_t get_flat_crossing_cost(std::int64_t cell_index);

/// A sink other than the sea.
struct Outlet {
  Cell cell;
  float level_m;
};

inline constexpr float rise_unit_m = 1 / 256.0f;

struct FilledSurface {
  Field<FloodLevel> level;
  Field<std::uint8_t> flow;  ///< direction to a neighbor of lower level; the halo is filled
  int sweep_count = 0;
};

/// Fills every depression to its spill level toward the sea or one of `outlets` (each rank passes
/// at least those in its tile); if there is neither, toward the lowest cell. With `rise`, the fill
/// slopes: each cell lies `rise * rise_unit_m` above its receiver. Collective.
FilledSurface fill_depressions(const DomainDecomposition& domain, const Field<float>& height,
                               const Field<Cover>& cover, std::span<const Outlet> outlets,
                               Connectivity connectivity,
                               const Field<std::uint16_t>* rise = nullptr);

/// Adds to each cell's `amount`, which must be non-negative, that of all upstream cells. Returns
/// the sweep count. Collective.
int accumulate_flow(const DomainDecomposition& domain, const Field<std::uint8_t>& flow,
                    Field<std::int64_t>& amount);

/// Labels each non-sea cell with a hash of its basin's mouth cell. `flow` must hold only cardinal
/// directions, and the halo of `cover` must be filled. Collective.
Field<std::uint16_t> label_basins(const DomainDecomposition& domain,
                                  const Field<std::uint8_t>& flow, const Field<Cover>& cover);

}  // namespace worldfarm::hydrology
