#include "worldfarm/tectonics/plates.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/point_arithmetic.hpp"
#include "worldfarm/tectonics/ground.hpp"

namespace worldfarm::tectonics {
namespace {

constexpr double max_speed_km_per_era = 2700;

double compute_squared_norm(Point p) { return dot(p, p); }

/// Best-candidate sampling. With few candidates, plates are separated but still unequal in size.
Point draw_plate_center(const Grid& grid, std::span<const Plate> existing, Random random) {
  constexpr int candidate_count = 4;
  const Point extent = grid.extent();
  Point best;
  double max_clearance = -1;
  for (int i = 0; i < candidate_count; ++i) {
    const Point candidate{extent.x * random.unit(2 * i), extent.y * random.unit(2 * i + 1)};
    double clearance = compute_squared_norm(extent);
    for (const Plate& other : existing)
      clearance = std::min(
          clearance, compute_squared_norm(grid.compute_displacement(candidate, other.center)));
    if (clearance > max_clearance) {
      max_clearance = clearance;
      best = candidate;
    }
  }
  return best;
}

/// The factor on the velocity along one axis, so that a plate near a non-periodic edge moves along
/// that edge. `coordinate` is the plate's center as a fraction of the axis.
float compute_edge_damping(bool is_periodic, double coordinate) {
  if (is_periodic) return 1;
  return 0.15f +
         0.85f * exact::smoothstep(float(std::min(coordinate, 1 - coordinate)), 0.08f, 0.35f);
}

/// The heading oscillates, or a plate's flanks would cut its neighbors along straight lines.
Point compute_current_velocity(const Plate& plate, float time_eras) {
  const float angle_turns =
      0.10f * exact::sin_turns(plate.phase + time_eras * (1.1f + plate.phase)) +
      0.09f * exact::sin_turns(7 * plate.phase + time_eras * (5.3f - 2 * plate.phase));
  const float cosine = exact::cos_turns(angle_turns), sine = exact::sin_turns(angle_turns);
  return {cosine * plate.velocity.x - sine * plate.velocity.y,
          cosine * plate.velocity.y + sine * plate.velocity.x};
}

Point get_step_vector(const Neighborhood& neighborhood, int step) {
  return {neighborhood.offsets[step].vector_x, neighborhood.offsets[step].vector_y};
}

int find_nearest_step(const Neighborhood& neighborhood, Point residual) {
  int nearest = no_step;
  double min_error = compute_squared_norm(residual);
  for (int k = 0; k < neighborhood.neighbor_count; ++k) {
    const double error = compute_squared_norm(residual - get_step_vector(neighborhood, k));
    if (error < min_error) {
      min_error = error;
      nearest = k;
    }
  }
  return nearest;
}

}  // namespace

float get_max_plate_speed(const Grid& grid) {
  const double steps_per_drift = max_speed_km_per_era / Geometry(grid).resolution_km() *
                                 compute_era_fraction_per_round(grid.size()) * rounds_per_drift;
  return float(std::min(steps_per_drift, 0.85));
}

Plates Plates::generate(const Grid& grid, std::uint64_t seed) {
  const Random random(seed, "plates");
  const float typical_count = 2.4f * exact::pow(float(grid.cell_count()), 0.155f);
  const int plate_count = std::clamp(int(typical_count * random.uniform(-1, 0.85f, 1.2f)), 4, 200);
  const Point extent = grid.extent();
  const float max_speed = get_max_plate_speed(grid);
  Plates plates;
  for (int index = 0; index < plate_count; ++index) {
    const Random stream = random.derive_stream(index);
    const Point center = draw_plate_center(grid, plates.all, stream);
    const float heading = stream.unit(100), speed = max_speed * stream.uniform(101, 0.45f, 1);
    const Point velocity{speed * exact::cos_turns(heading) *
                             compute_edge_damping(grid.wraps_x(), center.x / extent.x),
                         speed * exact::sin_turns(heading) *
                             compute_edge_damping(grid.wraps_y(), center.y / extent.y)};
    plates.all.push_back({.center = center, .velocity = velocity, .phase = stream.unit(102)});
  }
  return plates;
}

void Plates::choose_steps(const Grid& grid) {
  ++drift_count;
  const Neighborhood& neighborhood = grid.neighborhood();
  const float time_eras =
      float(drift_count) * compute_era_fraction_per_round(grid.size()) * rounds_per_drift;
  for (Plate& plate : all) {
    plate.residual = plate.residual + compute_current_velocity(plate, time_eras);
    plate.step = find_nearest_step(neighborhood, plate.residual);
    if (plate.step == no_step) continue;
    const Point step = get_step_vector(neighborhood, plate.step);
    plate.displacement = plate.displacement + step;
    plate.residual = plate.residual - step;
  }
}

}  // namespace worldfarm::tectonics
