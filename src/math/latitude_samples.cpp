#include "worldfarm/math/latitude_samples.hpp"

#include <algorithm>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {
namespace {

constexpr float compute_linear_latitude(float planet_y) {
  return exact::clamp(90 - 180 * planet_y, -90, 90);
}

/// The latitude field of a planet that wraps in x and y, whose poles are points.
class PointPoles {
 public:
  struct Direction {
    float x, y;
  };

  explicit PointPoles(Point planet_km)
      : width_km_(float(planet_km.x)), height_km_(float(planet_km.y)) {}

  float compute_latitude(float x, float y) const {
    const float north_distance = compute_pole_distance(x - 0.25f, y - 0.25f),
                south_distance = compute_pole_distance(x - 0.75f, y - 0.75f);
    // The sine gives the polar caps about the same area fraction as on a sphere.
    return 90 * exact::sin_turns((south_distance - north_distance) /
                                 (south_distance + north_distance) / 4);
  }

  /// The negative gradient of the squared distance from the north pole, a sum of squared sines.
  Direction compute_north(float x, float y) const {
    const float right = -width_km_ * exact::sin_turns(x - 0.25f);
    const float down = -height_km_ * exact::sin_turns(y - 0.25f);
    const float length = exact::sqrt(right * right + down * down);
    const float inverse_length = 1 / exact::max(length, 1e-9f);
    return {right * inverse_length, length > 0 ? down * inverse_length : -1};
  }

 private:
  /// The chord distance. It is smooth across periodic edges, unlike the minimum-image distance,
  /// whose kink would show in the climate.
  float compute_pole_distance(float x, float y) const {
    return exact::sqrt(exact::square(width_km_ * exact::sin_turns(x / 2)) +
                       exact::square(height_km_ * exact::sin_turns(y / 2)));
  }

  float width_km_, height_km_;
};

}  // namespace

float Grid::compute_latitude(Point coordinates) const {
  if (!has_point_poles()) return compute_linear_latitude(float(coordinates.y));
  return PointPoles(get_planet_extent_km())
      .compute_latitude(float(coordinates.x), float(coordinates.y));
}

Point Grid::compute_north(Point coordinates) const {
  if (!has_point_poles()) return {0, -1};
  const PointPoles::Direction direction =
      PointPoles(get_planet_extent_km()).compute_north(float(coordinates.x), float(coordinates.y));
  return {direction.x, direction.y};
}

LatitudeSamples::LatitudeSamples(const Grid& planet, const PlanetCoordinates& coordinates)
    : latitude(coordinates.x.size()),
      north_x(coordinates.x.size(), 0),
      north_y(coordinates.x.size(), -1) {
  if (!planet.has_point_poles()) {
    std::ranges::transform(coordinates.y, latitude.begin(), compute_linear_latitude);
    return;
  }
  const int count = int(coordinates.x.size());
  const float *x = coordinates.x.data(), *y = coordinates.y.data();
  float *degrees = latitude.data(), *right = north_x.data(), *down = north_y.data();
  dispatch_simd([=, poles = PointPoles(planet.get_planet_extent_km())] {
    simd_for(count, [=](int i) {
      const PointPoles::Direction direction = poles.compute_north(x[i], y[i]);
      degrees[i] = poles.compute_latitude(x[i], y[i]);
      right[i] = direction.x;
      down[i] = direction.y;
    });
  });
}

}  // namespace worldfarm
