// A coarse fractal mask selects between an ocean fractal and a land fractal, so coasts are sharp
// and mountains may reach the sea. Three passes then roughen the coastline.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <string_view>
#include <utility>

#include "lattice.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/quantile.hpp"
#include "worldfarm/relief/relief.hpp"

namespace worldfarm::relief {
namespace {

constexpr int max_shift_cells = 3;  ///< the farthest that one pass moves a shore
/// The width, in cells, of the capes and coves that each pass creates.
constexpr std::array<double, 3> cove_width_cells{6, 3, 1.5};
/// Below this cell count the coves are scaled down, or they would be as large as the continents.
constexpr double full_cove_cell_count = 20'000;
/// The minimum feature size of the mask: the larger of these two applies.
constexpr double min_mask_feature_km = 350, min_mask_feature_cells = 3;

/// The distance in cells to the other side of the shore, clamped to `max_shift_cells + 1`; negative
/// under water.
using ShoreDistance = Field<std::int8_t>;
constexpr int max_shore_distance = max_shift_cells + 1;

/// Recomputes the magnitudes of `distance` from its signs.
void update_shore_distance(const DomainDecomposition& domain, ShoreDistance& distance) {
  const Box box = domain.box();
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  for_cells(box, [&](int x, int y) {
    distance(x, y) = distance(x, y) > 0 ? max_shore_distance : -max_shore_distance;
  });
  ShoreDistance next(box);
  for (int iteration = 0; iteration < max_shift_cells; ++iteration) {
    domain.exchange(distance);
    for_rows_simd(box, [&](int y) {
      const std::int8_t* old_row = distance.row(y);
      std::int8_t* new_row = next.row(y);
      std::copy_n(old_row, box.width, new_row);
      for (int k = 0; k < neighborhood.neighbor_count; ++k) {
        const NeighborOffset& offset = neighborhood.offsets[k];
        const std::int8_t* neighbor_row = distance.row(y + offset.dy) + offset.dx[y & 1];
        const int width = box.width;
#pragma omp simd
        for (int i = 0; i < width; ++i) {
          // NOLINTNEXTLINE(bugprone-signed-char-misuse): these are integers, not characters
          const int neighbor_distance = neighbor_row[i], current = new_row[i];
          const int inland = neighbor_distance > 0 ? neighbor_distance + 1 : 1,
                    offshore = neighbor_distance < 0 ? neighbor_distance - 1 : -1;
          new_row[i] = current > 0 ? (inland < current ? inland : current)
                                   : (offshore > current ? offshore : current);
        }
      }
    });
    std::swap(distance, next);
  }
}

ShoreDistance generate_masked_shores(const Request& request) {
  const DomainDecomposition& domain = request.tiles;
  const Grid& grid = domain.grid();
  const Field<float> mask = sample_diamond_square(
      grid, domain.box(),
      {.random = Random(request.seed, "blend mask"),
       .max_spacing_km = 7000,
       .min_spacing_km =
           std::max(min_mask_feature_km, min_mask_feature_cells * Geometry(grid).resolution_km()),
       .gain = 0.58f});
  const QuantileThreshold sea_level = compute_quantile(domain, mask, 1 - request.land);
  ShoreDistance distance(domain.box());
  for_cells(domain.box(), [&](int x, int y) {
    distance(x, y) = sea_level.is_below(mask(x, y), grid.index({x, y})) ? -1 : 1;
  });
  update_shore_distance(domain, distance);
  return distance;
}

/// Displaces the shore by a fine fractal. Independent noise per cell would create isolated cells
/// instead of capes and coves.
void roughen_shores(const Request& request, int pass, ShoreDistance& distance) {
  const DomainDecomposition& domain = request.tiles;
  const double cove_width =
      cove_width_cells[pass] *
      std::min(1.0, std::sqrt(double(domain.grid().cell_count()) / full_cove_cell_count));
  const Field<float> displacement =
      sample_diamond_square(domain.grid(), domain.box(),
                            {.random = Random(request.seed, "blend shores").derive_stream(pass),
                             .max_spacing_km = cove_width * Geometry(domain.grid()).resolution_km(),
                             .min_spacing_km = 0,
                             .gain = 0.5f});
  const float amplitude = float(request.params.shore_roughness * cove_width * 1.5);
  for_cells(domain.box(), [&](int x, int y) {
    const float signed_distance = float(distance(x, y)) + (distance(x, y) > 0 ? -0.5f : 0.5f);
    distance(x, y) = signed_distance + exact::clamp(amplitude * displacement(x, y),
                                                    -max_shift_cells, max_shift_cells) >
                             0
                         ? 1
                         : -1;
  });
  update_shore_distance(domain, distance);
}

}  // namespace

Field<float> generate_blend(const Request& request) {
  const DomainDecomposition& domain = request.tiles;
  ShoreDistance distance = generate_masked_shores(request);
  for (int pass = 0; pass < std::ssize(cove_width_cells); ++pass)
    roughen_shores(request, pass, distance);

  const auto sample_fractal = [&](std::string_view purpose, double max_spacing_km) {
    return sample_diamond_square(domain.grid(), domain.box(),
                                 {Random(request.seed, purpose), max_spacing_km, 0,
                                  convert_roughness_to_gain(request.params.roughness)});
  };
  const Field<float> ocean = sample_fractal("blend ocean", 5000);
  Field<float> heights = sample_fractal("blend land", 3000);
  give_mountainous_heights(domain, heights, 1);
  // The shore is the lowest land and the shallowest sea, so that setting the exact land fraction
  // shifts the coast slightly and creates no isolated cells inland.
  constexpr std::array<float, max_shore_distance + 1> height_fractions{0, 0.1f, 0.4f, 0.75f, 1};
  constexpr float min_plain_height_m = 100, mean_floor_m = -3700, floor_relief_m = 750;
  for_cells(domain.box(), [&](int x, int y) {
    const int shore_distance = distance(x, y);  // NOLINT(bugprone-signed-char-misuse)
    const float full_height_m =
        shore_distance > 0 ? exact::max(heights(x, y), 0) + min_plain_height_m
                           : mean_floor_m + floor_relief_m * exact::clamp(ocean(x, y), -4, 4);
    const float fraction = height_fractions[std::abs(shore_distance)];
    heights(x, y) = full_height_m * (shore_distance > 0 ? fraction : fraction * fraction);
  });
  return heights;
}

}  // namespace worldfarm::relief
