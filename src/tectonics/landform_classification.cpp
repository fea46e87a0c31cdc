// Derives the active landforms from the state of the plate boundaries.
#include "exaggeration.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::tectonics {

Field<Landform> classify_landforms(const Grid& grid, const Crust& crust, const Ground& ground) {
  Field<Landform> landforms = crust.landform.clone();
  if (crust.boundary_distance.box().empty()) return landforms;
  const float distance_unit_km = boundary_distance_unit_km / compute_exaggeration(Geometry(grid));
  for_cells(landforms.box(), [&](int x, int y) {
    const float distance_km = float(crust.boundary_distance(x, y)) * distance_unit_km;
    const float height_m = ground.height(x, y);
    const float subduction = float(crust.subduction_rate(x, y)) * convergence_rate_unit;
    const float collision = float(crust.collision_rate(x, y)) * convergence_rate_unit;
    Landform& landform = landforms(x, y);
    if (subduction > 0.3f && distance_km > 130 && distance_km < 300 && height_m > -1500) {
      landform = Landform::volcano;
    } else if (subduction + collision > 0.2f && distance_km > -300 && distance_km < 1000 &&
               height_m > 1200) {
      landform = Landform::young_range;
    } else if (subduction > 0.2f && exact::abs(distance_km) < 150 && height_m < -5800) {
      landform = Landform::trench;
    } else if (landform == Landform::none && height_m < -1500 &&
               float(crust.thermal_uplift(x, y)) * thermal_uplift_unit_m > 2100) {
      landform = Landform::ocean_ridge;
    } else if (landform == Landform::none && height_m > 0 &&
               PackedSnorm8x4{ground.rock(x, y)}[rock::coarse_noise] < -0.4f) {
      landform = Landform::basin;
    }
  });
  return landforms;
}

}  // namespace worldfarm::tectonics
