// The initial conditions of the crust: rock noise, plate membership and inherited relief.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "crust_priority.hpp"
#include "exaggeration.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::tectonics {
namespace {

/// For each plate, 1 if its center lies on continental crust, else 0. Collective.
std::vector<std::int64_t> find_continental_plates(const DomainDecomposition& domain,
                                                  const Ground& ground, const Plates& plates) {
  std::vector<std::int64_t> flags;
  for (const Plate& plate : plates.all) {
    const Cell center = domain.grid().find_nearest_cell(plate.center);
    flags.push_back(domain.box().contains(center) && is_continental({ground.rock[center]}) ? 1 : 0);
  }
  domain.communicator().allreduce_sum(flags);
  return flags;
}

}  // namespace

Crust::Crust(Box box, bool has_moving_plates)
    : plate(Field<std::uint8_t>::with_fixed_boundary(box, no_plate)), landform(box) {
  if (!has_moving_plates) return;
  thermal_uplift = Field<std::uint16_t>(box);
  boundary_distance = Field<std::int16_t>(box, INT16_MAX);
  subduction_rate = Field<std::uint16_t>(box);
  collision_rate = Field<std::uint16_t>(box);
}

RockNoise::RockNoise(const Grid& grid, std::uint64_t seed)
    : RockNoise(grid, Geometry(grid), seed) {}

RockNoise::RockNoise(const Grid& grid, const Geometry& geometry, std::uint64_t seed)
    : fine_(grid, Random(seed, "grain"), 9 * geometry.resolution_km(), 2 * geometry.resolution_km(),
            0.75f),
      medium_(grid, Random(seed, "fold"), 1100 * compute_exaggeration(geometry),
              4 * geometry.resolution_km(), 0.55f),
      coarse_(grid, Random(seed, "swell"), 4500, 900, 0.6f) {}

std::vector<PackedSnorm8x4> RockNoise::sample(const PlanetCoordinates& coordinates) const {
  const std::vector<float> fine = fine_.sample(coordinates), medium = medium_.sample(coordinates),
                           coarse = coarse_.sample(coordinates);
  std::vector<PackedSnorm8x4> samples(fine.size());
  dispatch_simd([&] {
    simd_for(int(samples.size()), [&](int i) {
      samples[i].bits =
          PackedSnorm8x4::pack(0.7f * fine[i], 0.85f * medium[i], 0.85f * coarse[i], 0).bits;
    });
  });
  return samples;
}

void initialize_rock(const Grid& grid, Ground& ground, std::uint64_t seed) {
  const RockNoise noise(grid, seed);
  const Box box = ground.height.box();
  for_rows(box, [&](int y) {
    const std::vector<PackedSnorm8x4> samples =
        noise.sample(PlanetCoordinates(grid, box.x, y, box.width));
    const float* height = ground.height.row(y);
    std::int32_t* rock_bits = ground.rock.row(y);
    for (int i = 0; i < box.width; ++i) {
      const float continental = exact::ramp(height[i], -4200, -200);
      rock_bits[i] = samples[i].bits | PackedSnorm8x4::pack(0, 0, 0, continental).bits;
    }
  });
}

// A Voronoi partition, domain-warped by noise. A plate counts as nearer to crust of its own type.
void assign_plates(const DomainDecomposition& domain, Crust& crust, const Ground& ground,
                   const Plates& plates, std::uint64_t seed) {
  constexpr float warp_km = 1000, crust_type_bias_km = 500;
  const Grid& grid = domain.grid();
  const Box box = domain.box();
  const int plate_count = int(plates.all.size());
  const std::vector<std::int64_t> continental_flags =
      find_continental_plates(domain, ground, plates);

  const double min_wavelength_km = 3 * Geometry(grid).resolution_km();
  const Noise noise_x(grid, Random(seed, "edge x"), 7000, min_wavelength_km, 0.5f);
  const Noise noise_y(grid, Random(seed, "edge y"), 7000, min_wavelength_km, 0.5f);
  const Point planet_km = grid.get_planet_extent_km(), extent = grid.extent();
  const float wrap_x = grid.wraps_x() ? 1 : 0, wrap_y = grid.wraps_y() ? 1 : 0;
  for_rows(box, [&](int y) {
    const PlanetCoordinates coordinates(grid, box.x, y, box.width);
    const std::vector<float> dx = noise_x.sample(coordinates), dy = noise_y.sample(coordinates);
    std::vector<float> min_distance_km(box.width, 1e9f);
    std::vector<int> nearest_plate(box.width);
    const float* height = ground.height.row(y);
    dispatch_simd([&] {
      for (int plate = 0; plate < plate_count; ++plate) {
        const float center_x = float(plates.all[plate].center.x / extent.x);
        const float center_y = float(plates.all[plate].center.y / extent.y);
        const float bias_km =
            continental_flags[plate] != 0 ? -crust_type_bias_km : crust_type_bias_km;
        const float width_km = float(planet_km.x), height_km = float(planet_km.y);
        simd_for(box.width, [&](int i) {
          const float u = coordinates.x[i] - center_x + dx[i] * (warp_km / width_km);
          const float v = coordinates.y[i] - center_y + dy[i] * (warp_km / height_km);
          const float distance_km =
              exact::sqrt(exact::square((u - wrap_x * exact::floor(u + 0.5f)) * width_km) +
                          exact::square((v - wrap_y * exact::floor(v + 0.5f)) * height_km)) +
              bias_km * (exact::ramp(height[i], -5000, -1500) - 0.5f);
          nearest_plate[i] = distance_km < min_distance_km[i] ? plate : nearest_plate[i];
          min_distance_km[i] = exact::min(distance_km, min_distance_km[i]);
        });
      }
    });
    std::ranges::copy(nearest_plate, crust.plate.row(y));
  });
}

void add_inherited_relief(const Grid& grid, Crust& crust, Ground& ground, const Params& params) {
  using exact::smoothstep;
  constexpr float old_range_m = 2600, abyssal_hill_m = 260;
  const Box box = ground.height.box();
  const Geometry geometry(grid);
  const float exaggeration = compute_exaggeration(geometry);
  const Noise suture_noise(grid, Random(params.seed, "sutures"), 9000, 1500, 0.42f);
  const Noise range_mask_noise(grid, Random(params.seed, "survivors"), 6000, 2500);
  const Noise archipelago_noise(grid, Random(params.seed, "island groups"), 3200, 700, 0.55f);
  const Noise island_noise(grid, Random(params.seed, "islets"), 520 * exaggeration,
                           2.5 * geometry.resolution_km(), 0.5f);
  const float archipelago_threshold = 1.45f - 0.7f * exact::sqrt(params.islands);
  const float island_mask = params.islands > 0 ? 1 : 0;
  for_rows(box, [&](int y) {
    const PlanetCoordinates coordinates(grid, box.x, y, box.width);
    const std::vector<float> suture = suture_noise.sample(coordinates);
    const std::vector<float> range_mask = range_mask_noise.sample(coordinates);
    const std::vector<float> archipelago = archipelago_noise.sample(coordinates);
    const std::vector<float> island = island_noise.sample(coordinates);
    std::vector<float> range_m(box.width);
    float* height = ground.height.row(y);
    const std::int32_t* rock_bits = ground.rock.row(y);
    dispatch_simd([&] {
      simd_for(box.width, [&](int i) {
        const PackedSnorm8x4 cell_rock{rock_bits[i]};
        const float fine = cell_rock[rock::fine_noise], medium = cell_rock[rock::medium_noise];
        const float height_m = height[i], depth_weight = smoothstep(height_m, -300, -3000);
        // An old range follows a zero contour of the suture noise, with ridges parallel to it.
        const float axis_distance = (suture[i] + 0.03f * medium) / (0.15f * exaggeration);
        const float ridges = 0.75f + 0.25f * exact::cos_turns(1.6f * axis_distance + medium);
        range_m[i] = old_range_m * smoothstep(exact::abs(axis_distance), 1, 0) * ridges *
                     smoothstep(range_mask[i], -0.1f, 0.55f) * smoothstep(height_m, -250, 250) *
                     (1 + 0.5f * medium + 0.3f * fine);
        const float base_m = height_m + depth_weight * abyssal_hill_m * (fine + 1.3f * medium);
        const float island_weight =
            island_mask * depth_weight *
            smoothstep(archipelago[i] + 0.3f * island[i], archipelago_threshold - 0.3f,
                       archipelago_threshold + 0.15f);
        height[i] = exact::lerp(base_m, -50 + 1300 * island[i], island_weight) + range_m[i];
      });
    });
    for (int i = 0; i < box.width; ++i) {
      if (range_m[i] > 0.3f * old_range_m) crust.landform.row(y)[i] = Landform::old_range;
    }
  });
}

}  // namespace worldfarm::tectonics
