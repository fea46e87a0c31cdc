// A coarse square grid over the entire planet, replicated on every rank, and operations on its
// fields.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::climate {

/// A scalar field on a lattice.
using LatticeField = Field<float>;

/// A vector field in the map's axes.
struct VectorField {
  LatticeField right, down;
};

/// Quadratic B-spline weights of three adjacent rows or columns. The spline has a continuous first
/// derivative and never overshoots.
struct SplineWeights {
  SplineWeights(double coordinate, int count, bool wraps);
  int center_index;
  float before, center, after;
};

/// Its cells evenly divide the planet coordinates (Grid::get_planet_coordinates) from 0 to 1,
/// however the map is centered.
struct Lattice {
  Size size;
  Wrap wrap;
  Point planet_km;

  /// A lattice of about `cell_count` nearly square cells, with no side longer than in `max_size`.
  static Lattice make_with_cell_count(std::int64_t cell_count, Size max_size, Wrap wrap,
                                      Point planet_km);
  /// The lattice with half as many cells along each axis, rounded up.
  Lattice coarsen() const;

  Box box() const { return {0, 0, size.width, size.height}; }
  Grid grid() const { return {size.width, size.height, Topology::square, wrap}; }
  float column_km() const { return float(planet_km.x / size.width); }
  float row_km() const { return float(planet_km.y / size.height); }
  SplineWeights get_column_weights(double coordinate) const {
    return {coordinate, size.width, grid().wraps_x()};
  }
  SplineWeights get_row_weights(double coordinate) const {
    return {coordinate, size.height, grid().wraps_y()};
  }

  /// Fills a halo of one cell: periodic on an axis that wraps, otherwise by repeating the edge.
  void fill_halo(LatticeField& field) const;
  /// `radius_km` is the standard deviation. The result's halo is filled.
  LatticeField gaussian_blur(const LatticeField& field, float radius_km) const;
  /// Central differences, per km. The halo of `field` must be filled.
  VectorField compute_gradient(const LatticeField& field) const;
  /// Interpolates `field`, whose halo must be filled, to `target`. The result's halo is filled.
  LatticeField resample(const LatticeField& field, const Lattice& target) const;
};

/// Interpolates `field`, whose halo must be filled, along one row. `scratch` only saves
/// allocations.
void sample_row(const LatticeField& field, const SplineWeights& row,
                std::span<const SplineWeights> columns, std::vector<float>& scratch, float* values);

/// Rounds `width` up to a multiple of the row padding. Loops run into a field's padding, so that
/// they need no scalar remainder.
constexpr int pad_to_simd_width(int width) {
  return (width + row_padding - 1) / row_padding * row_padding;
}

/// Returns the field `function(a, b, ...)`, cell by cell. The result's halo is not filled.
template <class Function, class... Others>
LatticeField map_cells(const Function& function, const LatticeField& first,
                       const Others&... others) {
  LatticeField result(first.box());
  dispatch_simd([&] {
    const int width = pad_to_simd_width(first.box().width);
    const auto map_row = [function, width](float* out, const auto*... in) {
#pragma omp simd
      for (int x = 0; x < width; ++x) out[x] = function(in[x]...);
    };
    for (int y = 0; y < first.box().height; ++y) {
      map_row(result.row(y), first.row(y), others.row(y)...);
    }
  });
  return result;
}

LatticeField dot(const VectorField& a, const VectorField& b);

}  // namespace worldfarm::climate
