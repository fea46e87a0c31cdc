// Quantizes elevation to unsigned integer samples.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "worldfarm/formats/height_file.hpp"

namespace worldfarm::formats {

inline constexpr int gray8_white_level = 255, gray16_white_level = 65535;

struct QuantizedHeights {
  std::vector<std::uint16_t> samples;  ///< row-major, without padding
  std::int64_t clipped_count = 0;      ///< of heights outside the representable range
};

/// Rounds each height in `box` to the nearest sample in [0, white_level] that is on the same side
/// of sea level.
QuantizedHeights quantize_elevation(const WorldView& world, Box box, HeightScale scale,
                                    int white_level);

/// Passes the quantized elevation of `job.world` to `sink`, strip by strip from the north. Logs a
/// note if any height is clipped.
void for_each_quantized_strip(const Job& job, HeightScale scale, int white_level,
                              const std::function<void(const std::vector<std::uint16_t>&)>& sink);

}  // namespace worldfarm::formats
