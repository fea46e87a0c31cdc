// Floating-point colors, and the vectorized loops that compute a value or a color per pixel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/render/image.hpp"

namespace worldfarm::render {

using Plane = Field<float>;

/// Each channel is 0 to 255.
struct Rgb {
  float red, green, blue;
};

constexpr Rgb rgb(std::uint32_t hex) {
  return {float(hex >> 16), float((hex >> 8) & 255), float(hex & 255)};
}
inline constexpr Rgb white = rgb(0xffffff);

constexpr Rgb operator*(Rgb c, float factor) {
  return {c.red * factor, c.green * factor, c.blue * factor};
}
/// Multiplies the channels of `c` by those of `tint`.
constexpr Rgb apply_tint(Rgb c, Rgb tint) {
  return Rgb{c.red * tint.red, c.green * tint.green, c.blue * tint.blue} * (1 / 255.0f);
}
constexpr Rgb mix(Rgb a, Rgb b, float fraction) {
  return {exact::lerp(a.red, b.red, fraction), exact::lerp(a.green, b.green, fraction),
          exact::lerp(a.blue, b.blue, fraction)};
}
constexpr std::uint8_t to_byte(float x) {
  return std::uint8_t(int(exact::clamp(x + 0.5f, 0, 255)));
}
constexpr Color to_color(Rgb c) { return {to_byte(c.red), to_byte(c.green), to_byte(c.blue)}; }

struct ColorStop {
  float position;
  Rgb color;
};
template <std::size_t stop_count>
using ColorRamp = std::array<ColorStop, stop_count>;

/// Interpolates linearly between stops in increasing order. It is branch-free, so it vectorizes.
template <std::size_t stop_count>
constexpr Rgb sample_ramp(const ColorRamp<stop_count>& stops, float x) {
  Rgb color = stops[0].color;
#pragma GCC unroll 16
  for (std::size_t i = 1; i < stop_count; ++i) {
    color = mix(color, stops[i].color, exact::ramp(x, stops[i - 1].position, stops[i].position));
  }
  return color;
}

/// Evaluates `kernel(x, y)` over `box`. The kernel must be vectorizable.
template <class Kernel>
Plane compute_plane(Box box, const Kernel& kernel) {
  Plane plane(box);
  for_rows_simd(box, [&plane, &kernel, box](int y) {
    float* out = plane.row(y);
    const int left = box.x, width = box.width;
#pragma omp simd
    for (int i = 0; i < width; ++i) out[i] = kernel(left + i, y);
  });
  return plane;
}

/// Rounds one planar row (all red, then green, then blue) to interleaved pixels.
void interleave(const std::vector<float>& channels, Color* pixels);

/// Evaluates `shader(x, y)` over `box`. The shader must be vectorizable.
template <class Shader>
Image shade_pixels(Box box, const Shader& shader) {
  Image image = make_filled_image({box.width, box.height});
  for_rows(box, [&](int y) {
    std::vector<float> channels(3 * std::size_t(box.width));
    dispatch_simd([&, y] {
      const int left = box.x, width = box.width;
      float *red = channels.data(), *green = red + width, *blue = green + width;
      const auto shade_pixel = [&](int i) {
        const Rgb c = shader(left + i, y);
        red[i] = c.red;
        green[i] = c.green;
        blue[i] = c.blue;
      };
#pragma omp simd
      for (int i = 0; i < width; ++i) shade_pixel(i);
    });
    interleave(channels, &image.at(0, y - box.y));
  });
  return image;
}

}  // namespace worldfarm::render
