// Domain warping of the deep sea floor, by bilinear resampling at noise-displaced positions.
#include <cstdint>
#include <vector>

#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::tectonics {

void warp_sea_floor(const DomainDecomposition& domain, Field<float>& height, std::uint64_t seed) {
  constexpr float amplitude_steps = 2.6f, max_displacement_steps = 4;
  constexpr float max_warped_height_m = -700, full_warp_height_m = -2500;
  const Grid& grid = domain.grid();
  const Box box = domain.box();
  const Point pitch = grid.neighborhood().pitch;
  const double resolution_km = Geometry(grid).resolution_km();
  // On a coarse grid, a displacement of a few cells would span an entire sea.
  const float resolution_factor = exact::min(1, 70 / float(resolution_km));
  const Noise noise_x(grid, Random(seed, "floor x"), 20 * resolution_km, 6 * resolution_km, 0.4f);
  const Noise noise_y(grid, Random(seed, "floor y"), 20 * resolution_km, 6 * resolution_km, 0.4f);
  const Field<float> old_height =
      domain.fetch(height, box.expand(int(max_displacement_steps / pitch.x) + 2,
                                      int(max_displacement_steps / pitch.y) + 2));
  for_rows(box, [&](int y) {
    const PlanetCoordinates coordinates(grid, box.x, y, box.width);
    const std::vector<float> dx = noise_x.sample(coordinates), dy = noise_y.sample(coordinates);
    for (int i = 0; i < box.width; ++i) {
      float& height_m = height.row(y)[i];
      if (height_m > max_warped_height_m) continue;
      const float strength =
          resolution_factor * exact::smoothstep(height_m, max_warped_height_m, full_warp_height_m);
      const auto compute_displacement = [&](float noise) {
        return strength * exact::clamp(amplitude_steps * noise, -max_displacement_steps,
                                       max_displacement_steps);
      };
      const auto sample_row = [&](int row) {
        const float stagger = grid.is_staggered() ? 0.5f * float((y & 1) - (row & 1)) : 0;
        const float column_offset = compute_displacement(dx[i]) / float(pitch.x) + stagger;
        const float column_floor = exact::floor(column_offset);
        const int x = box.x + i + int(column_floor);
        return exact::lerp(old_height(x, row), old_height(x + 1, row),
                           column_offset - column_floor);
      };
      const float row_offset = compute_displacement(dy[i]) / float(pitch.y);
      const float row_floor = exact::floor(row_offset);
      const int upper_row = y + int(row_floor);
      height_m = exact::min(
          exact::lerp(sample_row(upper_row), sample_row(upper_row + 1), row_offset - row_floor),
          max_warped_height_m);
    }
  });
}

}  // namespace worldfarm::tectonics
