// Hotspots, which are stationary while the plates carry their volcanoes away, and asteroid impacts.
#include <algorithm>
#include <cstdint>
#include <optional>

#include "exaggeration.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::tectonics {
namespace {

constexpr float max_hotspot_count = 22, eruptions_per_era = 11, impacts_per_era = 1.5f;
/// The maximum offset of a vent from its hotspot along each axis.
constexpr double vent_scatter_km = 70;

/// Calls `visit(cell, distance / radius)` for each cell of `box` within `radius_km` of `center`.
template <class Visit>
void for_cells_in_disk(const Grid& grid, Box box, Point center, float radius_km,
                       const Visit& visit) {
  const double radius = radius_km / Geometry(grid).resolution_km();
  const Point pitch = grid.neighborhood().pitch;
  const Cell center_cell = grid.find_nearest_cell(center);
  const int column_radius = std::min(int(radius / pitch.x) + 1, (grid.width - 1) / 2);
  const int row_radius = std::min(int(radius / pitch.y) + 1, (grid.height - 1) / 2);
  const Box bounds = Box{center_cell.x, center_cell.y, 1, 1}.expand(column_radius, row_radius);
  for_cells_serial(bounds, [&](int x, int y) {
    const std::optional<Cell> cell = grid.wrap_cell({x, y});
    if (!cell || !box.contains(*cell)) return;
    const Point position = grid.get_position({x, y});
    const float relative_distance = exact::sqrt(exact::square(float(position.x - center.x)) +
                                                exact::square(float(position.y - center.y))) /
                                    float(radius);
    if (relative_distance < 1) visit(*cell, relative_distance);
  });
}

Point draw_position(const Grid& grid, Random random) {
  return {grid.extent().x * random.unit(0), grid.extent().y * random.unit(1)};
}

void apply_eruption(const Grid& grid, Crust& crust, Ground& ground, Point vent, Random random) {
  constexpr float flank_drop_m = 6500, max_subsidence_m = 1700;
  const float peak_m = random.uniform(0, 900, 3200);
  const float radius_km = random.uniform(1, 130, 230) * compute_exaggeration(Geometry(grid));
  for_cells_in_disk(grid, ground.height.box(), vent, radius_km, [&](Cell cell, float distance) {
    const float fine_noise = PackedSnorm8x4{ground.rock[cell]}[rock::fine_noise];
    const float perturbed_distance = distance * exact::exp2(1.3f * fine_noise);
    const float uplift_m = (peak_m - flank_drop_m * perturbed_distance - ground.height[cell]) *
                           exact::smoothstep(distance, 1, 0.6f);
    if (uplift_m <= 0) return;
    ground.height[cell] += uplift_m;
    const float thermal_uplift =
        exact::min(0.4f * uplift_m, max_subsidence_m) / thermal_uplift_unit_m;
    crust.thermal_uplift[cell] =
        std::max(crust.thermal_uplift[cell], std::uint16_t(thermal_uplift));
    if (ground.height[cell] > -500) crust.landform[cell] = Landform::volcano;
  });
}

}  // namespace

void apply_impact(const Grid& grid, Crust& crust, Ground& ground, Point position, float radius_km) {
  constexpr float crater_depth_m = 700, mean_rim_height_m = 750;
  constexpr float ejecta_radius = 1.8f;  // in crater radii
  const auto deform_cell = [&](Cell cell, float relative_distance) {
    const float fine_noise = PackedSnorm8x4{ground.rock[cell]}[rock::fine_noise];
    const float r = relative_distance * ejecta_radius * (1 + 0.15f * fine_noise);
    const float rim_height_m = mean_rim_height_m * (1 + 0.7f * fine_noise);
    ground.height[cell] +=
        r < 1 ? exact::lerp(-crater_depth_m, rim_height_m, r * r * r)
              : rim_height_m * exact::square(exact::ramp(r, ejecta_radius * 0.85f, 1));
    if (r < 1.1f) crust.landform[cell] = Landform::crater;
  };
  for_cells_in_disk(grid, ground.height.box(), position, radius_km * ejecta_radius, deform_cell);
}

void apply_hotspots_and_impacts(const Grid& grid, Crust& crust, Ground& ground, int drift_index,
                                const Params& params) {
  const Geometry geometry(grid);
  const float era_fraction = compute_era_fraction_per_round(grid.size()) * rounds_per_drift;
  const double scatter = vent_scatter_km / geometry.resolution_km();
  const Random hotspots(params.seed, "hot spots");
  for (int index = 0; index < int(max_hotspot_count * params.islands); ++index) {
    const Random hotspot = hotspots.derive_stream(index);
    const Random eruption = hotspot.derive_stream(drift_index + 2);
    if (eruption.unit(2) >= eruptions_per_era * era_fraction) continue;
    const Point plume = draw_position(grid, hotspot);
    const Point vent{plume.x + scatter * eruption.uniform(3, -1, 1),
                     plume.y + scatter * eruption.uniform(4, -1, 1)};
    apply_eruption(grid, crust, ground, vent, eruption);
  }
  const Random asteroid = Random(params.seed, "asteroids").derive_stream(drift_index);
  if (asteroid.unit(2) < impacts_per_era * era_fraction) {
    apply_impact(grid, crust, ground, draw_position(grid, asteroid),
                 asteroid.uniform(3, 110, 240) * compute_exaggeration(geometry));
  }
}

}  // namespace worldfarm::tectonics
