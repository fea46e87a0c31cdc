#include "georeference.hpp"

#include <algorithm>
#include <cmath>

namespace worldfarm::formats {

GeographicBounds compute_geographic_bounds(const Grid& grid, const ExportRegion& region) {
  const Point planet_km = grid.get_planet_extent_km(), span = grid.placement.span;
  // The offset within the map after centering, which the placement's origin does not record.
  Point offset_cells;
  if (const auto& window = region.refine_window) {
    offset_cells = {double(window->x) * region.world_size.width / window->width,
                    double(window->y) * region.world_size.height / window->height};
  }
  if (region.window) {
    offset_cells.x += region.window->x;
    offset_cells.y += region.window->y;
  }
  // Rounded, so that a 2:1 planet is exactly 360 degrees wide.
  const double planet_degrees =
      std::min(360.0, std::round(180e9 * planet_km.x / planet_km.y) / 1e9);
  return {.west = planet_degrees * (offset_cells.x * span.x / grid.width - 0.5),
          .north = 90 - 180 * offset_cells.y * span.y / grid.height,
          .width = planet_degrees * span.x,
          .height = 180 * span.y};
}

}  // namespace worldfarm::formats
