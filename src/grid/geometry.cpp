#include "worldfarm/grid/geometry.hpp"

#include <cmath>

namespace worldfarm {

Geometry::Geometry(const Grid& grid)
    : neighborhood_(&grid.neighborhood()),
      mean_cell_area_km2_(planet_area_km2 * grid.placement.span.x * grid.placement.span.y /
                          double(grid.cell_count())),
      resolution_km_(
          std::sqrt(mean_cell_area_km2_ / (neighborhood_->pitch.x * neighborhood_->pitch.y))) {}

}  // namespace worldfarm
