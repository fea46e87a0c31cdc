#include "lattice.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"

namespace worldfarm::climate {
namespace {

/// The variances of a blur along x and y, in km².
struct BlurVariance {
  float along_x, along_y;
};

/// Variances in cells²: that of one pass of the kernel (1/4, 1/2, 1/4), that of resampling to the
/// coarsened lattice and back, and that above which the blur is done on the coarsened lattice.
constexpr float pass_variance = 0.5f, resampling_variance = 1.25f, coarsening_threshold = 5;

LatticeField apply_blur_pass(const Lattice& lattice, const LatticeField& field, float along_x,
                             float along_y) {
  LatticeField result(lattice.box());
  dispatch_simd([&, along_x, along_y] {
    const int width = pad_to_simd_width(lattice.size.width);
    for (int y = 0; y < lattice.size.height; ++y) {
      const float *above = field.row(y - 1), *center_row = field.row(y), *below = field.row(y + 1);
      const auto column = [=](int x) {
        return (above[x] + below[x]) * along_y + center_row[x] * (1 - 2 * along_y);
      };
      float* out = result.row(y);
#pragma omp simd
      for (int x = 0; x < width; ++x) {
        out[x] = (column(x - 1) + column(x + 1)) * along_x + column(x) * (1 - 2 * along_x);
      }
    }
  });
  lattice.fill_halo(result);
  return result;
}

LatticeField apply_blur(const Lattice& lattice, LatticeField field, BlurVariance variance) {
  const float column_km2 = exact::square(lattice.column_km());
  const float row_km2 = exact::square(lattice.row_km());
  const float along_x = lattice.size.width > 1 ? exact::max(variance.along_x / column_km2, 0) : 0;
  const float along_y = lattice.size.height > 1 ? exact::max(variance.along_y / row_km2, 0) : 0;
  if (exact::max(along_x, along_y) > coarsening_threshold) {
    const Lattice coarse = lattice.coarsen();
    const BlurVariance remaining{variance.along_x - resampling_variance * column_km2,
                                 variance.along_y - resampling_variance * row_km2};
    return coarse.resample(apply_blur(coarse, lattice.resample(field, coarse), remaining), lattice);
  }
  const int pass_count = int(exact::max(along_x, along_y) / pass_variance) + 1;
  for (int pass = 0; pass < pass_count; ++pass) {
    field = apply_blur_pass(lattice, field, along_x / float(2 * pass_count),
                            along_y / float(2 * pass_count));
  }
  return field;
}

}  // namespace

SplineWeights::SplineWeights(double coordinate, int count, bool wraps) {
  const double position =
      (wraps ? coordinate - std::floor(coordinate) : std::clamp(coordinate, 0.0, 1.0)) * count;
  center_index = std::min(int(position), count - 1);
  const auto fraction = float(position - center_index);
  before = exact::square(1 - fraction) / 2;
  after = exact::square(fraction) / 2;
  center = 1 - before - after;
}

Lattice Lattice::make_with_cell_count(std::int64_t cell_count, Size max_size, Wrap wrap,
                                      Point planet_km) {
  const double side_km = std::sqrt(planet_km.x * planet_km.y / double(cell_count));
  return {{std::clamp(int(std::lround(planet_km.x / side_km)), 1, max_size.width),
           std::clamp(int(std::lround(planet_km.y / side_km)), 1, max_size.height)},
          wrap,
          planet_km};
}

Lattice Lattice::coarsen() const {
  return {{(size.width + 1) / 2, (size.height + 1) / 2}, wrap, planet_km};
}

void Lattice::fill_halo(LatticeField& field) const {
  const int width = size.width, height = size.height;
  const int left = grid().wraps_x() ? width - 1 : 0, top = grid().wraps_y() ? height - 1 : 0;
  for (int y = 0; y < height; ++y) {
    float* row = field.row(y);
    row[-1] = row[left];
    row[width] = row[width - 1 - left];
  }
  std::copy_n(field.row(top) - 1, width + 2, field.row(-1) - 1);
  std::copy_n(field.row(height - 1 - top) - 1, width + 2, field.row(height) - 1);
}

LatticeField Lattice::gaussian_blur(const LatticeField& field, float radius_km) const {
  LatticeField padded = field.clone();
  fill_halo(padded);
  return apply_blur(*this, std::move(padded), {radius_km * radius_km, radius_km * radius_km});
}

VectorField Lattice::compute_gradient(const LatticeField& field) const {
  VectorField gradient{LatticeField(box()), LatticeField(box())};
  dispatch_simd([&] {
    const float per_column = 0.5f / column_km(), per_row = 0.5f / row_km();
    const int width = pad_to_simd_width(size.width);
    for (int y = 0; y < size.height; ++y) {
      const float *above = field.row(y - 1), *center_row = field.row(y), *below = field.row(y + 1);
      float *right = gradient.right.row(y), *down = gradient.down.row(y);
#pragma omp simd
      for (int x = 0; x < width; ++x) {
        right[x] = (center_row[x + 1] - center_row[x - 1]) * per_column;
        down[x] = (below[x] - above[x]) * per_row;
      }
    }
  });
  return gradient;
}

LatticeField Lattice::resample(const LatticeField& field, const Lattice& target) const {
  std::vector<SplineWeights> columns;
  columns.reserve(target.size.width);
  for (int x = 0; x < target.size.width; ++x) {
    columns.push_back(get_column_weights((x + 0.5) / target.size.width));
  }
  LatticeField result(target.box());
  std::vector<float> scratch;
  for (int y = 0; y < target.size.height; ++y) {
    sample_row(field, get_row_weights((y + 0.5) / target.size.height), columns, scratch,
               result.row(y));
  }
  target.fill_halo(result);
  return result;
}

void sample_row(const LatticeField& field, const SplineWeights& row,
                std::span<const SplineWeights> columns, std::vector<float>& scratch,
                float* values) {
  const int width = pad_to_simd_width(field.box().width + 2);
  scratch.resize(width);
  float* blend = scratch.data();
  dispatch_simd([&field, row, width, blend] {
    const float* center_row = field.row(row.center_index) - 1;
    const float *above = center_row - field.stride(), *below = center_row + field.stride();
#pragma omp simd
    for (int x = 0; x < width; ++x) {
      blend[x] = above[x] * row.before + center_row[x] * row.center + below[x] * row.after;
    }
  });
  for (const SplineWeights& column : columns) {
    const float* samples = blend + column.center_index;
    *values++ = samples[0] * column.before + samples[1] * column.center + samples[2] * column.after;
  }
}

LatticeField dot(const VectorField& a, const VectorField& b) {
  return map_cells([](float ax, float ay, float bx, float by) { return ax * bx + ay * by; },
                   a.right, a.down, b.right, b.down);
}

}  // namespace worldfarm::climate
