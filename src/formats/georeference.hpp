// The geographic coordinates of an exported map.
#pragma once

#include "worldfarm/formats/export_options.hpp"
#include "worldfarm/grid/grid.hpp"

namespace worldfarm::formats {

/// A bounding box in degrees.
struct GeographicBounds {
  double west, north, width, height;
};

/// A planet spans 90 N to 90 S and is centered on longitude 0. Its width follows from its physical
/// aspect ratio, up to 360 degrees. `grid` is that of the exported cells.
GeographicBounds compute_geographic_bounds(const Grid& grid, const ExportRegion& region);

}  // namespace worldfarm::formats
