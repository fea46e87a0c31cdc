// Physical distances and areas of a grid's cells.
#pragma once

#include "worldfarm/grid/grid.hpp"

namespace worldfarm {

/// Algorithms query distances and areas by row. On the plane, every row has the same values.
/// Construction takes a square root, so keep it out of loops over cells.
class Geometry {
 public:
  explicit Geometry(const Grid& grid);

  /// Whether every row has the same areas and distances.
  bool is_uniform() const { return true; }
  /// The area of a cell in row `y`.
  double cell_area_km2(int /*y*/) const { return mean_cell_area_km2_; }
  /// The distance between cardinal neighbors in row `y`.
  double cell_spacing_km(int /*y*/) const { return resolution_km_; }
  /// The distance from a cell in row `y` to its neighbor `k` of Grid::neighborhood().
  double neighbor_distance_km(int y, int k) const {
    return cell_spacing_km(y) * neighborhood_->offsets[k].length;
  }

  /// The nominal cell spacing of the entire grid, for choosing scales, thresholds and units.
  double resolution_km() const { return resolution_km_; }
  double mean_cell_area_km2() const { return mean_cell_area_km2_; }

 private:
  const Neighborhood* neighborhood_;
  double mean_cell_area_km2_, resolution_km_;
};

}  // namespace worldfarm
