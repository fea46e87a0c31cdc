// Shared by several relief methods: the diamond-square fractal, and hypsometry with mountains.
#pragma once

#include "worldfarm/grid/random.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm::relief {

struct FractalParams {
  Random random;
  double max_spacing_km;  ///< of the coarsest lattice
  double min_spacing_km;  ///< finer levels are interpolated, with no random offset
  float gain;             ///< amplitude ratio of each level to the previous one
};

/// Maps `Params::roughness` to `FractalParams::gain`.
constexpr float convert_roughness_to_gain(double roughness) {
  return float(0.35 + 0.5 * roughness);
}

/// Samples the fractal, of magnitude about 1, at the cells of `box`. It is periodic where the map
/// wraps.
Field<float> sample_diamond_square(const Grid& grid, Box box, const FractalParams& fractal);

/// As give_earthly_heights, but raises the highest land into mountains, for relief that is used
/// without tectonics. Collective.
void give_mountainous_heights(const DomainDecomposition& domain, Field<float>& field,
                              double land_fraction);

/// Interpolates `points` at (`x`, `y`), in lattice units.
inline float interpolate_bilinear(const Field<float>& points, double x, double y) {
  const int column = int(x + 1) - 1, row = int(y + 1) - 1;  // floor, for x, y >= -1
  const float x_weight = float(x - column), y_weight = float(y - row);
  const float *upper = &points(column, row), *lower = &points(column, row + 1);
  const float top = upper[0] + (upper[1] - upper[0]) * x_weight;
  return top + (lower[0] + (lower[1] - lower[0]) * x_weight - top) * y_weight;
}

}  // namespace worldfarm::relief
