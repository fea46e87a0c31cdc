#include "geography.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "constants.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/math/latitude_samples.hpp"

namespace worldfarm::climate {
namespace {

using namespace exact;
using namespace fitted;

/// The maximum gives cells of about 200 km, which is below the atmosphere's mixing length.
constexpr std::int64_t max_cell_count = 192 * 96, min_cell_count = 48 * 24, coarsening_ratio = 2;

constexpr float earth_tilt_degrees = 23.44f;
/// The temperature range over `warmth` 0 to 1. Ice-albedo feedback makes it larger at the poles.
constexpr float equator_range_k = 20, pole_range_k = 44;

/// Stationary waves, which keep the belts from being straight lines. Near land, coasts and mountain
/// ranges have most of that effect.
constexpr double max_wavelength_km = 8000, min_wavelength_km = 1000;
constexpr float land_wave_degrees = 1.5f, ocean_wave_degrees = 5, rain_noise_amplitude = 0.1f;

Lattice make_climate_lattice(const Lattice& relief_lattice) {
  const std::int64_t cell_count = std::clamp(relief_lattice.size.cell_count() / coarsening_ratio,
                                             min_cell_count, max_cell_count);
  return Lattice::make_with_cell_count(cell_count, relief_lattice.size, relief_lattice.wrap,
                                       relief_lattice.planet_km);
}

/// Annual insolation at the equator minus that at a pole, up to a factor: the second Legendre
/// polynomial of cos(tilt). It is negative above a tilt of 55 degrees.
constexpr float compute_insolation_contrast(float tilt_degrees) {
  return 3 * square(cos_degrees(tilt_degrees)) - 1;
}

LatticeField compute_mean_temperature(const LatticeField& latitude, float contrast, float warmth) {
  const float warmth_anomaly = warmth - 0.5f;
  return map_cells(
      [=](float degrees) {
        const float mean_cooling = cooling_sin2_k / 3 + cooling_sin4_k / 5;  // on a sphere
        const float sine_squared = square(sin_degrees(degrees));
        const float cooling = sine_squared * (cooling_sin2_k + sine_squared * cooling_sin4_k);
        return equator_c - lerp(mean_cooling, cooling, contrast) +
               warmth_anomaly *
                   lerp(equator_range_k, pole_range_k, sine_squared * clamp(contrast, 0, 1));
      },
      latitude);
}

/// A subtropical gyre brings cold water to west coasts and warm water to east coasts. The subpolar
/// gyre rotates in the opposite direction.
float compute_current_anomaly_k(float west_coast_index, float latitude) {
  const float degrees = abs(latitude), west = max(west_coast_index, 0),
              east = max(-west_coast_index, 0);
  const float subtropical = east * warm_current_k - west * cold_current_k;
  const float subpolar = west * warm_drift_k - east * cold_drift_k;
  return lerp(subtropical * smoothstep(degrees, -5, 15), subpolar * smoothstep(degrees, 90, 65),
              smoothstep(degrees, gyre_boundary_degrees - 12, gyre_boundary_degrees + 12));
}

LatticeField generate_wave_field(const Lattice& lattice, const Grid& grid, Random random,
                                 float amplitude) {
  const Noise noise(grid, random, max_wavelength_km, min_wavelength_km, 0.6f);
  LatticeField field(lattice.box());
  for (int y = 0; y < lattice.size.height; ++y) {
    const std::vector<float> row =
        noise.sample(PlanetCoordinates(lattice.grid(), 0, y, lattice.size.width));
    for (int x = 0; x < lattice.size.width; ++x) field(x, y) = amplitude * row[x];
  }
  return field;
}

}  // namespace

Geography::Geography(const ReliefFields& relief, const Grid& grid, const Params& params)
    : lattice(make_climate_lattice(relief.lattice)),
      land(relief.lattice.resample(relief.land, lattice)),
      height_km(relief.lattice.resample(relief.height_km, lattice)),
      land_gradient(lattice.compute_gradient(land)),
      height_gradient(lattice.compute_gradient(height_km)),
      north{LatticeField(lattice.box()), LatticeField(lattice.box())},
      latitude(lattice.box()),
      rain_noise(generate_wave_field(lattice, grid, Random(params.seed, "rain's luck"),
                                     rain_noise_amplitude)),
      insolation_contrast(compute_insolation_contrast(float(params.tilt_degrees)) /
                          compute_insolation_contrast(earth_tilt_degrees)),
      declination_amplitude(sin_degrees(float(params.tilt_degrees)) /
                            sin_degrees(earth_tilt_degrees)) {
  const Grid lattice_grid = lattice.grid();
  for (int y = 0; y < lattice_grid.height; ++y) {
    const LatitudeSamples compass(grid, PlanetCoordinates(lattice_grid, 0, y, lattice_grid.width));
    std::ranges::copy(compass.latitude, latitude.row(y));
    std::ranges::copy(compass.north_x, north.right.row(y));
    std::ranges::copy(compass.north_y, north.down.row(y));
  }
  const LatticeField blurred_land = lattice.gaussian_blur(land, gyre_radius_km);
  effective_latitude = map_cells(
      [](float degrees, float wave, float nearby_land) {
        const float open_ocean = ramp(nearby_land, 0.2f, 0);
        return clamp(degrees + wave * lerp(land_wave_degrees, ocean_wave_degrees, open_ocean), -90,
                     90);
      },
      latitude, generate_wave_field(lattice, grid, Random(params.seed, "standing waves"), 1),
      blurred_land);
  mean_c = compute_mean_temperature(effective_latitude, insolation_contrast, float(params.warmth));
  // The subtropical highs lie over the east of each ocean, so a continent's wet tropics are narrow
  // in the west and wide in the east. High ground deflects them toward itself.
  effective_latitude = map_cells(
      [](float degrees, float west, float higher_north_km) {
        return degrees + gaussian(degrees, 40) * (belt_tilt_degrees * west * soft_sign(degrees, 8) -
                                                  belt_deflection_degrees_per_km * higher_north_km);
      },
      effective_latitude,
      compute_scaled_gradient(lattice.gaussian_blur(land, continent_radius_km), continent_radius_km)
          .east,
      compute_scaled_gradient(lattice.gaussian_blur(height_km, continent_radius_km),
                              continent_radius_km)
          .north);

  island_index =
      map_cells([](float local_land,
                   float nearby_land) { return local_land * ramp(nearby_land, 0.45f, 0.05f); },
                land, blurred_land);
  west_coast_index = compute_scaled_gradient(blurred_land, gyre_radius_km).east;
  upwelling = map_cells(
      [](float west, float degrees) {
        return max(west, 0) * gaussian(abs(degrees) - upwelling_degrees, upwelling_width_degrees);
      },
      compute_scaled_gradient(lattice.gaussian_blur(land, upwelling_radius_km), upwelling_radius_km)
          .east,
      effective_latitude);
  current_k =
      map_cells([](float west, float degrees) { return compute_current_anomaly_k(west, degrees); },
                west_coast_index, effective_latitude);
}

CompassVectorField Geography::compute_scaled_gradient(const LatticeField& field,
                                                      float radius_km) const {
  const VectorField gradient = lattice.compute_gradient(field);
  const float scale_km = radius_km * sqrt(2 * pi);
  return {map_cells([=](float right, float down, float x,
                        float y) { return (down * x - right * y) * scale_km; },
                    gradient.right, gradient.down, north.right, north.down),
          map_cells([=](float per_km) { return per_km * scale_km; }, dot(gradient, north))};
}

VectorField Geography::to_map_axes(const CompassVectorField& compass) const {
  return {map_cells([](float u, float v, float x, float y) { return v * x - u * y; }, compass.east,
                    compass.north, north.right, north.down),
          map_cells([](float u, float v, float x, float y) { return v * y + u * x; }, compass.east,
                    compass.north, north.right, north.down)};
}

}  // namespace worldfarm::climate
