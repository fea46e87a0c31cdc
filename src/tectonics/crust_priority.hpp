// Which of two converging cells overrides the other.
#pragma once

#include <cstdint>

#include "worldfarm/execution/host_device.hpp"
#include "worldfarm/math/packed_snorm.hpp"
#include "worldfarm/tectonics/rock.hpp"

namespace worldfarm::tectonics {

WORLDFARM_HOST_DEVICE constexpr bool is_continental(PackedSnorm8x4 cell_rock) {
  return cell_rock[rock::continental] > 0.6f;
}

/// The cell with the higher priority overrides. Continental crust is too buoyant to subduct.
/// Between cells of one type the plate index decides, since a per-cell choice would interleave the
/// plates.
WORLDFARM_HOST_DEVICE constexpr int get_override_priority(std::uint8_t plate,
                                                          PackedSnorm8x4 cell_rock) {
  return plate + (is_continental(cell_rock) ? 256 : 0);
}

}  // namespace worldfarm::tectonics
