#pragma once

#include <cstdint>

#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm {

/// Four 8-bit signed normalized values, each in [-1, 1], packed into one 32-bit word.
struct PackedSnorm8x4 {
  std::int32_t bits;

  /// Clamps each value, and rounds it toward 0.
  static constexpr PackedSnorm8x4 pack(float a, float b, float c, float d) {
    const auto quantize = [](float value) {
      return std::uint32_t(int(exact::clamp(value, -1, 1) * 127)) & 255;
    };
    return {std::int32_t(quantize(a) | quantize(b) << 8 | quantize(c) << 16 | quantize(d) << 24)};
  }
  /// Converts the channel in the top byte, and scales by an exact 2^-24. GCC would compile a right
  /// shift to 8-bit operations, which multiply a loop's vectorization factor and spill registers.
  constexpr float operator[](int channel) const {
    const std::uint32_t top_byte = (std::uint32_t(bits) << (24 - 8 * channel)) & 0xff000000U;
    return float(std::int32_t(top_byte)) * (1 / 127.0f * 0x1p-24f);
  }
};

}  // namespace worldfarm
