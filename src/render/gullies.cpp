// Synthetic ridges and gullies for magnified terrain. Each octave blends patches of stripes that
// run downslope (Gabor noise; Lagae et al. 2009). The slope includes the previous octaves, so the
// gullies branch.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "surface.hpp"

namespace worldfarm::render {
namespace {

constexpr float max_gully_wavelength_cells = 2.6f, min_gully_wavelength_pixels = 3.4f;
constexpr float wavelength_gain = 0.5f, amplitude_gain = 0.47f;
/// The width of a patch, in stripes.
constexpr float stripes_per_patch = 1.15f;
/// How strongly the slopes of one octave deflect the stripes of the next.
constexpr float branching_gain = 3.2f;

/// The two patches around each pixel on one axis. An integer number of patches spans the image, so
/// that a wrapped map has no seam.
struct PatchAxis {
  PatchAxis(int first_pixel, int pixel_count, int full_size, float wavelength) {
    const int patch_count =
        std::max(1, int(std::lround(float(full_size) / (wavelength * stripes_per_patch))));
    for (int pixel = first_pixel; pixel < first_pixel + pixel_count; ++pixel) {
      const double position = (pixel + 0.5) * patch_count / full_size;
      lower_index.push_back(modulo(int(std::floor(position)), patch_count));
      upper_index.push_back((lower_index.back() + 1) % patch_count);
      fraction.push_back(float(position - std::floor(position)));
    }
  }
  std::vector<int> lower_index, upper_index;
  std::vector<float> fraction;
};

inline float hash_phase(int column, int row, int octave) {
  std::uint32_t hash =
      std::uint32_t(column + 977 * octave) * 0x9e3779b1U ^ std::uint32_t(row) * 0x85ebca6bU;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
  return float(int(hash >> 8)) * 0x1p-24f;
}

/// The sum of the octaves so far, and the gradient that the next octave follows.
struct GullyState {
  Plane sum, east, south;
};

void add_octave_row(GullyState& state, int y, const PatchAxis& columns, const PatchAxis& rows,
                    int octave, float amplitude) {
  const int width = state.sum.box().width, j = y - state.sum.box().y;
  const int top = rows.lower_index[j], bottom = rows.upper_index[j];
  const float v = rows.fraction[j], weight_y = exact::smoothstep(v, 0, 1);
  const int *left = columns.lower_index.data(), *right = columns.upper_index.data();
  const float* fractions = columns.fraction.data();
  float *sum = state.sum.row(y), *east = state.east.row(y), *south = state.south.row(y);
  const auto add_pixel = [=](int i) {
    const float u = fractions[i], weight_x = exact::smoothstep(u, 0, 1);
    const float slope = exact::sqrt(east[i] * east[i] + south[i] * south[i]) + 1e-6f;
    const float across_x = -south[i] / slope, across_y = east[i] / slope;
    float cosine = 0, sine = 0;
    const auto add_patch = [&](int column, int row, float dx, float dy, float weight) {
      const float turns =
          hash_phase(column, row, octave) + stripes_per_patch * (dx * across_x + dy * across_y);
      cosine += weight * exact::cos_turns(turns);
      sine += weight * exact::sin_turns(turns);
    };
    add_patch(left[i], top, u, v, (1 - weight_x) * (1 - weight_y));
    add_patch(right[i], top, u - 1, v, weight_x * (1 - weight_y));
    add_patch(left[i], bottom, u, v - 1, (1 - weight_x) * weight_y);
    add_patch(right[i], bottom, u - 1, v - 1, weight_x * weight_y);
    // Approximates a triangle wave, so that crests and stream beds are sharp.
    const float magnitude = exact::sqrt(cosine * cosine + sine * sine);
    const float wave = exact::sqrt(magnitude) * (exact::sqrt(exact::max(magnitude + cosine, 0)) -
                                                 exact::sqrt(exact::max(magnitude - cosine, 0)));
    const float slope_weight = slope / (slope + 0.25f);
    sum[i] += amplitude * slope_weight * wave;
    east[i] -= branching_gain * 0.25f * slope_weight * sine * across_x;
    south[i] -= branching_gain * 0.25f * slope_weight * sine * across_y;
  };
#pragma omp simd
  for (int i = 0; i < width; ++i) add_pixel(i);
}

}  // namespace

Plane compute_gullies(const Frame& frame, const Plane& height, const Plane& depth_m) {
  const Box box = frame.padded_region();
  const float cell_pixels = frame.cell_pixels();
  GullyState state{Plane(box),
                   compute_plane(box,
                                 [&, cell_pixels](int x, int y) {
                                   return cell_pixels * (height(x + 1, y) - height(x - 1, y)) /
                                          (8 * depth_m(x, y));
                                 }),
                   compute_plane(box, [&, cell_pixels](int x, int y) {
                     return cell_pixels * (height(x, y + 1) - height(x, y - 1)) /
                            (8 * depth_m(x, y));
                   })};
  const float min_wavelength =
      exact::max(min_gully_wavelength_pixels, cell_pixels * min_detail_cells);
  float wavelength = max_gully_wavelength_cells * cell_pixels, amplitude = 1;
  for (int octave = 0; wavelength >= min_wavelength; ++octave) {
    const PatchAxis columns(box.x, box.width, frame.full_size().width, wavelength);
    const PatchAxis rows(box.y, box.height, frame.full_size().height, wavelength);
    for_rows_simd(box, [&](int y) { add_octave_row(state, y, columns, rows, octave, amplitude); });
    wavelength *= wavelength_gain;
    amplitude *= amplitude_gain;
  }
  return compute_plane(box, [&](int x, int y) { return depth_m(x, y) * state.sum(x, y); });
}

}  // namespace worldfarm::render
