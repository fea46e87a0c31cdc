// Simplex noise (Perlin 2001) on a triangular lattice, which has no axis bias. Each octave has an
// integer number of columns and an even number of rows per planet, so it has the planet's period.
#include "worldfarm/math/noise.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {
namespace {

constexpr float row_pitch = 0.8660254f;
/// Not 2, so that the octaves' lattices do not align.
constexpr double lacunarity = 2.03;
/// The dominant wavelength of an octave, in lattice steps.
constexpr double steps_per_wavelength = 1.5;

/// One lattice point's contribution. The unit is half a column, since odd rows are staggered.
template <class Octave>
float evaluate_corner(const Octave& octave, int half_column, int row, float x, float y) {
  const int period_x = 2 * octave.column_count;
  half_column += half_column < 0 ? period_x : 0;
  half_column -= half_column >= period_x ? period_x : 0;
  row -= row >= octave.row_count ? octave.row_count : 0;
  std::uint32_t hash =
      (std::uint32_t(half_column) * 0x9e3779b1U + octave.key) ^ std::uint32_t(row) * 0x85ebca6bU;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
  hash = (hash ^ hash >> 13) * 0x297a2d39U;
  // The gradient is a random point of the square, scaled toward the unit circle.
  const float gx = float(std::int32_t(hash)) * 0x1p-31f;
  const float gy = float(std::int32_t(hash << 14)) * 0x1p-31f;
  const float gradient_scale = 1.75f - 0.55f * (gx * gx + gy * gy);
  const float fade = exact::square(exact::max(0.75f - x * x - y * y, 0));
  return fade * fade * gradient_scale * (gx * x + gy * y);
}

template <class Octave>
float sample_octave(const Octave& octave, float planet_x, float planet_y) {
  const float u = planet_x + octave.shift_x, v = planet_y + octave.shift_y;
  constexpr float max_fraction = 0.99999994f;
  const float x = exact::min(u - exact::floor(u), max_fraction) * float(octave.column_count);
  const float y = exact::min(v - exact::floor(v), max_fraction) * float(octave.row_count);
  const float row = float(int(y)), column = exact::floor(x - 0.5f * y);
  const float row_fraction = y - row, left = column + 0.5f * row;
  const bool is_upper_triangle = x - 0.5f * y - column + row_fraction < 1;
  const int half_column = int(2 * left), j = int(row);
  const float dx = x - left, dy = row_fraction * row_pitch;
  return evaluate_corner(octave, half_column + 2, j, dx - 1, dy) +
         evaluate_corner(octave, half_column + 1, j + 1, dx - 0.5f, dy - row_pitch) +
         evaluate_corner(octave, half_column + (is_upper_triangle ? 0 : 3),
                         j + (is_upper_triangle ? 0 : 1), dx - (is_upper_triangle ? 0 : 1.5f),
                         dy - (is_upper_triangle ? 0 : row_pitch));
}

}  // namespace

PlanetCoordinates::PlanetCoordinates(const Grid& grid, int first_x, int row, int count)
    : x(count), y(count) {
  // Relative to global column 0, so that the rounding does not depend on the tile.
  const Point start = grid.get_planet_coordinates({0, row});
  const double step = grid.placement.span.x / grid.width;
  for (int i = 0; i < count; ++i) x[i] = float(start.x + step * (first_x + i));
  std::fill(y.begin(), y.end(), float(start.y));
}

Noise::Noise(const Grid& grid, Random random, double max_wavelength_km, double min_wavelength_km,
             float gain) {
  constexpr float first_amplitude = 12.5f;
  const Point planet_km = grid.get_planet_extent_km();
  float amplitude = first_amplitude;
  double wavelength_km = max_wavelength_km;
  do {
    const Random stream = random.derive_stream(std::ssize(octaves_));
    const double step = wavelength_km / steps_per_wavelength;
    octaves_.push_back({std::max(2, int(std::lround(planet_km.x / step))),
                        2 * std::max(1, int(std::lround(planet_km.y / (2 * row_pitch * step)))),
                        stream.unit(0), stream.unit(1), amplitude,
                        std::uint32_t(stream.generate_bits(2))});
    amplitude *= gain;
    wavelength_km /= lacunarity;
  } while (wavelength_km >= min_wavelength_km);
}

float Noise::sample(Point coordinates) const {
  float sum = 0;
  for (const Octave& octave : octaves_) {
    sum += octave.amplitude * sample_octave(octave, float(coordinates.x), float(coordinates.y));
  }
  return sum;
}

std::vector<float> Noise::sample(const PlanetCoordinates& coordinates) const {
  const int count = int(coordinates.x.size());
  std::vector<float> values(count);
  const float *x = coordinates.x.data(), *y = coordinates.y.data();
  float* sum = values.data();
  dispatch_simd([&] {
    for (const Octave octave : octaves_) {
#pragma omp simd
      for (int i = 0; i < count; ++i)
        sum[i] += octave.amplitude * sample_octave(octave, x[i], y[i]);
    }
  });
  return values;
}

Field<float> Noise::sample_box(const Grid& grid, Box box) const {
  Field<float> field(box);
  for_rows(box, [&](int y) {
    std::ranges::copy(sample(PlanetCoordinates(grid, box.x, y, box.width)), field.row(y));
  });
  return field;
}

}  // namespace worldfarm
