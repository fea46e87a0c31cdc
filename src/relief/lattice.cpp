// Diamond-square subdivision (Fournier, Fussell and Carpenter 1982). A point's offset is a hash of
// its level and position, so any block of the finest lattice can be computed from a few surrounding
// coarser points, without communication.
#include "lattice.hpp"

#include <algorithm>
#include <cmath>

#include "worldfarm/execution/parallel_for.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/relief/relief.hpp"

namespace worldfarm::relief {
namespace {

/// The side, in cells, of the blocks that are computed at once; a block fits in the cache.
constexpr int block_side = 192;
/// A four-point mean leaves creases along the lattice. A small negative weight on the next eight
/// points makes the surface smooth.
constexpr float near_weight = 10.0f / 32, far_weight = -1.0f / 32;

class DiamondSquareLattice {
 public:
  DiamondSquareLattice(const Grid& grid, const FractalParams& fractal)
      : grid_(grid), fractal_(fractal) {
    const Point planet_km = grid.get_planet_extent_km();
    base_size_ = {std::max(2, int(std::lround(planet_km.x / fractal.max_spacing_km))),
                  std::max(2, int(std::lround(planet_km.y / fractal.max_spacing_km)))};
    base_spacing_km_ = std::sqrt(planet_area_km2 / double(base_size_.cell_count()));
    while (get_spacing_km(finest_level_) > 1.2 * Geometry(grid).resolution_km()) ++finest_level_;
    // A random shift from the map's corner, so that the largest features move with the seed.
    shift_ = {fractal.random.derive_stream(-1).unit(0) / double(base_size_.width),
              fractal.random.derive_stream(-1).unit(1) / double(base_size_.height)};
  }

  void sample_block(Box block, Field<float>& field) const {
    const Point top_left = to_lattice_position({block.x, block.y & ~1});
    const Point bottom_right = to_lattice_position({block.right(), block.bottom() | 1});
    const Field<float> points = compute_points(
        finest_level_, {int(top_left.x), int(top_left.y), int(bottom_right.x) - int(top_left.x) + 2,
                        int(bottom_right.y) - int(top_left.y) + 2});
    const double column_spacing =
        grid_.placement.span.x / grid_.width * (base_size_.width << finest_level_);
    for (int y = block.y; y < block.bottom(); ++y) {
      const Point start = to_lattice_position({0, y});
      for (int x = block.x; x < block.right(); ++x) {
        field(x, y) = interpolate_bilinear(points, start.x + column_spacing * x, start.y);
      }
    }
  }

 private:
  double get_spacing_km(int level) const { return base_spacing_km_ / double(1 << level); }

  /// In units of the finest lattice.
  Point to_lattice_position(Cell cell) const {
    const Point position = grid_.get_planet_coordinates(cell);
    return {(position.x + shift_.x) * (base_size_.width << finest_level_),
            (position.y + shift_.y) * (base_size_.height << finest_level_)};
  }

  /// Calls `set(x, offset)` for every `stride`th point of row `y`, with a random offset in [-1, 1].
  template <class Set>
  void for_each_offset(int level, int y, int begin_x, int end_x, int stride, const Set& set) const {
    const int column_count = base_size_.width << level, row_count = base_size_.height << level;
    const Random row = fractal_.random.derive_stream(level).derive_stream(
        grid_.wraps_y() ? modulo(y, row_count) : y);
    int column = grid_.wraps_x() ? modulo(begin_x, column_count) : begin_x;
    for (int x = begin_x; x < end_x; x += stride, column += stride) {
      if (grid_.wraps_x() && column >= column_count) column -= column_count;
      set(x, row.uniform(column, -1, 1));
    }
  }

  float get_amplitude(int level) const {
    float amplitude = get_spacing_km(level) < fractal_.min_spacing_km ? 0 : 1;
    for (int k = 0; k < level; ++k) amplitude *= fractal_.gain;
    return amplitude;
  }

  Field<float> compute_points(int level, Box box) const {
    if (level == 0) {
      Field<float> corners(box);
      for (int y = box.y; y < box.bottom(); ++y) {
        for_each_offset(0, y, box.x, box.right(), 1,
                        [&](int x, float offset) { corners(x, y) = offset; });
      }
      return corners;
    }
    // The square step has a stencil radius of two points, which the halo holds.
    const Box padded_box = box.expand(halo_width, halo_width);
    const Field<float> coarse =
        compute_points(level - 1, Box{padded_box.x >> 1, padded_box.y >> 1,
                                      padded_box.width / 2 + 2, padded_box.height / 2 + 2}
                                      .expand(1, 1));
    Field<float> fine(box);
    const float amplitude = get_amplitude(level);
    apply_diamond_step(level, coarse, fine, amplitude / exact::sqrt(fractal_.gain));
    apply_square_step(level, fine, amplitude);
    return fine;
  }

  /// Copies the coarse points, and adds the center of each square.
  void apply_diamond_step(int level, const Field<float>& coarse, Field<float>& fine,
                          float amplitude) const {
    const Box box = fine.box().expand(halo_width, halo_width);
    for (int y = box.y; y < box.bottom(); ++y) {
      const int j = y >> 1;
      if ((y & 1) == 0) {
        for (int x = (box.x + 1) & ~1; x < box.right(); x += 2) fine(x, y) = coarse(x >> 1, j);
        continue;
      }
      for_each_offset(level, y, box.x | 1, box.right(), 2, [&](int x, float offset) {
        const int i = x >> 1;
        const auto sum_pair = [&](int row, int gap) {
          return coarse(i - gap, row) + coarse(i + 1 + gap, row);
        };
        const float near_sum = sum_pair(j, 0) + sum_pair(j + 1, 0);
        const float far_sum =
            sum_pair(j - 1, 0) + sum_pair(j, 1) + sum_pair(j + 1, 1) + sum_pair(j + 2, 0);
        fine(x, y) = near_weight * near_sum + far_weight * far_sum + amplitude * offset;
      });
    }
  }

  /// Adds the center of each diamond.
  void apply_square_step(int level, Field<float>& fine, float amplitude) const {
    const Box box = fine.box();
    for (int y = box.y; y < box.bottom(); ++y) {
      for_each_offset(
          level, y, box.x + ((box.x + y + 1) & 1), box.right(), 2, [&](int x, float offset) {
            const auto sum_pair = [&](int row, int gap) {
              return fine(x - gap, row) + fine(x + gap, row);
            };
            const float near_sum = sum_pair(y, 1) + fine(x, y - 1) + fine(x, y + 1);
            const float far_sum =
                sum_pair(y - 2, 1) + sum_pair(y - 1, 2) + sum_pair(y + 1, 2) + sum_pair(y + 2, 1);
            fine(x, y) = near_weight * near_sum + far_weight * far_sum + amplitude * offset;
          });
    }
  }

  Grid grid_;
  FractalParams fractal_;
  Size base_size_;  ///< the point count of level 0 along each axis of the planet
  double base_spacing_km_ = 0;
  int finest_level_ = 0;
  Point shift_;
};

}  // namespace

Field<float> sample_diamond_square(const Grid& grid, Box box, const FractalParams& fractal) {
  const DiamondSquareLattice lattice(grid, fractal);
  Field<float> field(box);
  const int blocks_per_row = (box.width + block_side - 1) / block_side;
  const int block_count = blocks_per_row * ((box.height + block_side - 1) / block_side);
  const auto sample_block = [&](int k) {
    const Box block{box.x + k % blocks_per_row * block_side,
                    box.y + k / blocks_per_row * block_side, block_side, block_side};
    lattice.sample_block(block.intersect(box), field);
  };
  parallel_for(block_count, sample_block, box.cell_count() >= min_parallel_cell_count);
  return field;
}

void give_mountainous_heights(const DomainDecomposition& domain, Field<float>& field,
                              double land_fraction) {
  constexpr float mountain_base_m = 450, rise_per_square_m = 1.0f / 260;
  give_earthly_heights(domain, field, land_fraction);
  for_cells(domain.box(), [&](int x, int y) {
    field(x, y) += exact::square(exact::max(field(x, y) - mountain_base_m, 0)) * rise_per_square_m;
  });
}

}  // namespace worldfarm::relief
