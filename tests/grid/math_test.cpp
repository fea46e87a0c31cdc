#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <numbers>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/math/packed_snorm.hpp"

namespace worldfarm::test {
namespace {

TEST(ExactMath, MatchesTheCLibrary) {
  for (int i = -700; i < 700; ++i) {
    const float x = float(i) / 97;
    EXPECT_NEAR(exact::sin_turns(x), std::sin(2 * std::numbers::pi * x), 2e-6);
    EXPECT_NEAR(exact::exp(x) / std::exp(x), 1, 1e-5);
    EXPECT_NEAR(exact::log(std::exp(x)), x, 1e-5);
  }
}

TEST(PackedSnorm, DecodesEveryByteOfEveryChannelExactly) {
  for (int channel = 0; channel < 4; ++channel) {
    for (int value = -128; value < 128; ++value) {
      const std::uint32_t other_channels = ~(255U << 8 * channel);
      const PackedSnorm8x4 packed{
          std::int32_t(std::uint32_t(value) << 8 * channel | other_channels)};
      EXPECT_EQ(packed[channel], float(value) * (1 / 127.0f));
    }
  }
}

}  // namespace
}  // namespace worldfarm::test
