#pragma once

#include <bit>
#include <cstdint>

#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm {

/// An unsigned 16-bit float from 2^-10 to 2^22, with 5 exponent bits and 11 mantissa bits. Encoded
/// values sort in the order of the numbers that they represent.
struct Float16 {
  static constexpr float min = 0x1p-10f, max = 0x1.ffep21f;
  static constexpr int min_bits = std::bit_cast<int>(min), dropped_bits = 12;

  static constexpr float decode(std::uint16_t code) {
    return std::bit_cast<float>((int{code} << dropped_bits) + min_bits);
  }
  /// Clamps to the representable range and rounds to nearest.
  static constexpr std::uint16_t encode(float value) {
    const int bits = std::bit_cast<int>(exact::clamp(value, min, max));
    return std::uint16_t((bits - min_bits + (1 << (dropped_bits - 1))) >> dropped_bits);
  }
};

}  // namespace worldfarm
