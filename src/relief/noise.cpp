// Continents from fractal noise, with domain warping to create capes, gulfs and isthmuses.
#include <string_view>
#include <vector>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/math/noise.hpp"
#include "worldfarm/relief/relief.hpp"

namespace worldfarm::relief {

Field<float> generate_noise(const Request& request) {
  const Grid& grid = request.tiles.grid();
  const Box box = request.tiles.box();
  const auto make_random = [&](std::string_view purpose) { return Random(request.seed, purpose); };
  constexpr float warp_km = 1300;
  const Noise warp_x(grid, make_random("bend x"), 9000, 2000, 0.45f);
  const Noise warp_y(grid, make_random("bend y"), 9000, 2000, 0.45f);
  const Noise continents(grid, make_random("continents"), 15000, 3000, 0.55f);
  const Noise coasts(grid, make_random("coasts"), 1900, 2.5 * Geometry(grid).resolution_km(),
                     0.56f);
  const Noise roughness_noise(grid, make_random("raggedness"), 7000, 3000);
  const Point planet_km = grid.get_planet_extent_km();

  Field<float> field(box);
  for_rows(box, [&](int y) {
    const PlanetCoordinates coordinates(grid, box.x, y, box.width);
    const std::vector<float> dx = warp_x.sample(coordinates), dy = warp_y.sample(coordinates);
    PlanetCoordinates warped = coordinates;
    for (int i = 0; i < box.width; ++i) {
      warped.x[i] += dx[i] * float(warp_km / planet_km.x);
      warped.y[i] += dy[i] * float(warp_km / planet_km.y);
    }
    const std::vector<float> broad = continents.sample(warped), fine = coasts.sample(coordinates);
    const std::vector<float> roughness = roughness_noise.sample(coordinates);
    // The top and bottom rows represent the poles, so land becomes rarer toward them.
    const float edge_distance = exact::min(coordinates.y[0], 1 - coordinates.y[0]);
    const float polar_bias =
        grid.has_point_poles() ? 0 : 0.55f * exact::smoothstep(edge_distance, 0.16f, 0);
    float* row = field.row(y);
    for (int i = 0; i < box.width; ++i) {
      row[i] = broad[i] + fine[i] * exact::clamp(0.15f + 0.13f * roughness[i], 0.07f, 0.27f) -
               polar_bias;
    }
  });
  give_earthly_heights(request.tiles, field, request.land);
  return field;
}

}  // namespace worldfarm::relief
