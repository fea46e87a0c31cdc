// Elementary functions built only from + - * / and sqrt, so that they give the same bits on every
// machine, unlike the C library's. All vectorize, and are accurate to about six digits.
#pragma once

#include <bit>
#include <cstdint>

#include "worldfarm/execution/host_device.hpp"

namespace worldfarm::exact {

inline constexpr float pi = 3.14159265358979f;

// These return by value: the references that std::min and std::max return prevent vectorization.
constexpr float min(float a, float b) { return a < b ? a : b; }
constexpr float max(float a, float b) { return a > b ? a : b; }
constexpr float clamp(float x, float low, float high) { return min(max(x, low), high); }
constexpr float abs(float x) { return __builtin_fabsf(x); }
constexpr float lerp(float a, float b, float fraction) { return a + (b - a) * fraction; }
constexpr float square(float x) { return x * x; }
WORLDFARM_HOST_DEVICE inline float sqrt(float x) { return __builtin_sqrtf(x); }

/// Linear from 0 at `from` to 1 at `to`, and clamped beyond them. `to` may be less than `from`.
constexpr float ramp(float x, float from, float to) {
  return clamp((x - from) * (1 / (to - from)), 0, 1);
}
constexpr float smoothstep(float x, float from, float to) {
  const float t = ramp(x, from, to);
  return t * t * (3 - 2 * t);
}

/// Requires |x| < 2^22. Rounds by addition: GCC does not vectorize a truncation after a clamp.
constexpr float floor(float x) {
  const float rounded = x + 0x1.8p23f - 0x1.8p23f;
  return rounded > x ? rounded - 1 : rounded;
}

/// The sine of an angle in turns (1 turn is 360 degrees).
constexpr float sin_turns(float turns) {
  const float t = turns - floor(turns + 0.5f);
  const float a = 2 * pi * (t > 0.25f ? 0.5f - t : t < -0.25f ? -0.5f - t : t), a2 = a * a;
  return a * (1 + a2 * (-0.16666657f +
                        a2 * (8.3330173e-3f + a2 * (-1.9806615e-4f + a2 * 2.6000548e-6f))));
}
constexpr float cos_turns(float turns) { return sin_turns(turns + 0.25f); }
constexpr float sin_degrees(float degrees) { return sin_turns(degrees * (1 / 360.0f)); }
constexpr float cos_degrees(float degrees) { return cos_turns(degrees * (1 / 360.0f)); }

/// `x` is clamped to ±100, so that no result is subnormal.
constexpr float exp2(float x) {
  x = clamp(x, -100, 100);
  const float exponent = floor(x + 0.5f), f = x - exponent;
  const float mantissa =
      1 +
      f * (0.69314718f + f * (0.24022211f + f * (0.05550327f + f * (9.6710e-3f + f * 1.3400e-3f))));
  return mantissa * std::bit_cast<float>((int(exponent) + 127) << 23);
}
constexpr float exp(float x) { return exp2(x * 1.44269504f); }

/// Requires x > 0.
constexpr float log2(float x) {
  const int bits = std::bit_cast<int>(x), exponent = (bits - 0x3f3504f3) >> 23;
  const float mantissa = std::bit_cast<float>(bits - exponent * (1 << 23));
  const float s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
  return float(exponent) + s * (2.88539008f + s2 * (0.96179669f + s2 * (0.577078f + s2 * 0.4322f)));
}
constexpr float log(float x) { return log2(x) * 0.69314718f; }
constexpr float pow(float base, float exponent) { return exp2(exponent * log2(base)); }

}  // namespace worldfarm::exact
