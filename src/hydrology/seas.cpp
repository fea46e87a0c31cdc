#include "worldfarm/hydrology/seas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <numeric>
#include <vector>

#include "water_bodies.hpp"
#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/depression_filling.hpp"
#include "worldfarm/parallel/quantile.hpp"

namespace worldfarm::hydrology {
namespace {

// Fractions of the map's area. The Mediterranean would be 0.003 and the Caspian 0.0005.
constexpr double min_strait_sea_fraction = 0.003, min_inland_sea_fraction = 0.0003;
constexpr std::int64_t min_sea_cell_count = 4;
constexpr float strait_depth_m = -60, min_sea_depth_m = 0.01f;

std::int64_t to_sea_cell_count(const Grid& grid, double fraction) {
  return std::max(min_sea_cell_count, std::int64_t(fraction * double(grid.cell_count())));
}

/// Shifts `height` so that `land_fraction` of the cells are land, counting the cells marked in
/// `filled` as land at any height.
Field<Cover> apply_land_fraction(const DomainDecomposition& domain, Field<float>& height,
                                 double land_fraction, const Field<std::uint8_t>& filled) {
  const Box box = domain.box();
  constexpr float infinity = std::numeric_limits<float>::infinity(), filled_height = 1e6f;
  Field<float> sort_height(box);
  for_cells(box, [&](int x, int y) {
    sort_height(x, y) = filled(x, y) != 0 ? filled_height : height(x, y);
  });
  const QuantileThreshold threshold = compute_quantile(domain, sort_height, 1 - land_fraction);
  float level = threshold.value;
  if (exact::abs(level) == infinity || level == filled_height) {
    // All land or all sea: the level lies just beyond the lowest or the highest cell.
    const float sign = level < 0 ? -1 : 1;
    float extreme = -infinity;
    for_cells_serial(box,
                     [&](int x, int y) { extreme = exact::max(extreme, sign * height(x, y)); });
    level = sign * float(domain.communicator().allreduce_max(std::int64_t(extreme) + 2));
  }
  Field<Cover> cover(box);
  for_cells(box, [&](int x, int y) {
    const bool is_submerged = threshold.is_below(sort_height(x, y), domain.grid().index({x, y}));
    cover(x, y) = is_submerged ? Cover::ocean : Cover::land;
    height(x, y) =
        is_submerged ? exact::min(height(x, y) - level, -min_sea_depth_m) : height(x, y) - level;
  });
  return cover;
}

/// Floods the spill path from each large enclosed sea to the ocean. Returns whether there was any.
bool open_straits(const DomainDecomposition& domain, Field<float>& height,
                  const Field<Cover>& cover, const WaterBodies& bodies) {
  const Box box = domain.box();
  const std::int64_t min_cell_count =
      to_sea_cell_count(domain.grid(), min_strait_sea_fraction) + 2 * min_sea_cell_count;
  const auto needs_strait = [&](const ConnectedComponents::Component& body) {
    return body.min_cell_index != bodies.ocean_id && body.cell_count >= min_cell_count;
  };
  if (!domain.communicator().allreduce_or(
          std::ranges::any_of(bodies.components.local_components(), needs_strait)))
    return false;
  Field<Cover> ocean_cover = cover.clone();
  bodies.for_each_enclosed_cell(box, [&](int x, int y, const ConnectedComponents::Component&) {
    ocean_cover(x, y) = Cover::land;
  });
  const Field<std::uint8_t> flow =
      fill_depressions(domain, height, ocean_cover, {}, Connectivity::cardinal).flow;
  Field<std::int64_t> spill(box);
  for (const ConnectedComponents::Component& body : bodies.components.local_components()) {
    if (needs_strait(body) && bodies.components.is_owner(body))
      spill[domain.grid().cell(body.min_cell_index)] = 1;
  }
  accumulate_flow(domain, flow, spill);
  for_cells(box, [&](int x, int y) {
    if (spill(x, y) > 0) height(x, y) = exact::min(height(x, y), strait_depth_m);
  });
  return true;
}

/// Submerges single-cell islands near the poles, which clutter a game map. Returns their count in
/// this tile.
std::int64_t remove_polar_islets(const DomainDecomposition& domain, Field<float>& height,
                                 Field<Cover>& cover) {
  constexpr float polar_degrees = 60;
  const Grid& grid = domain.grid();
  const Neighborhood& neighborhood = grid.neighborhood();
  domain.exchange(cover);
  const std::vector<Cell> islets = find_cells(domain.box(), [&](int x, int y) {
    if (cover(x, y) != Cover::land) return false;
    for (int k = 0; k < neighborhood.neighbor_count; ++k) {
      const Cell neighbor = get_neighbor(neighborhood, {x, y}, k);
      if (cover[neighbor] == Cover::land && grid.wrap_cell(neighbor)) return false;
    }
    return exact::abs(grid.compute_latitude(grid.get_planet_coordinates({x, y}))) >= polar_degrees;
  });
  for (const Cell cell : islets) {
    cover[cell] = Cover::ocean;
    height[cell] = strait_depth_m;
  }
  return std::ssize(islets);
}

/// Submerges the lowest coastal cells, which keeps the ocean connected, until the land exceeds
/// `land_fraction` by at most `tolerance` cells.
void widen_ocean(const DomainDecomposition& domain, Field<float>& height, Field<Cover>& cover,
                 double land_fraction, std::int64_t tolerance) {
  constexpr int max_pass_count = 40;
  const Grid& grid = domain.grid();
  const Neighborhood& neighborhood = grid.neighborhood();
  for (int pass = 0; pass < max_pass_count; ++pass) {
    domain.exchange(cover);
    Field<float> shore(domain.box(), std::numeric_limits<float>::quiet_NaN());
    std::array<std::int64_t, 2> counts{};
    std::int64_t &land_count = counts[0], &shore_count = counts[1];
    for (int y = domain.box().y; y < domain.box().bottom(); ++y) {
      for (int x = domain.box().x; x < domain.box().right(); ++x) {
        if (cover(x, y) != Cover::land) continue;
        ++land_count;
        for (int k = 0; k < neighborhood.cardinal_count; ++k) {
          const Cell neighbor = get_neighbor(neighborhood, {x, y}, k);
          if (cover[neighbor] == Cover::ocean && grid.wrap_cell(neighbor))
            shore(x, y) = height(x, y);
        }
        shore_count += std::isnan(shore(x, y)) ? 0 : 1;
      }
    }
    domain.communicator().allreduce_sum(counts);
    const std::int64_t excess =
        land_count - std::llround(land_fraction * double(grid.cell_count()));
    if (excess <= tolerance || shore_count == 0) return;
    const QuantileThreshold threshold =
        compute_quantile(domain, shore, std::min(double(excess) / double(shore_count), 0.5));
    for_cells(domain.box(), [&](int x, int y) {
      if (!threshold.is_below(shore(x, y), grid.index({x, y}))) return;
      cover(x, y) = Cover::ocean;
      height(x, y) = exact::min(height(x, y), -1);
    });
  }
}

}  // namespace

float estimate_sea_level(const DomainDecomposition& domain, const Field<float>& height,
                         double land_fraction) {
  // Bins are uniform in the square root of the height, so finest near 0, where the level usually
  // is.
  constexpr int bin_count = 256;
  constexpr float bins_per_root_m = 1.25f;
  const Box box = domain.box();
  const int sample_stride =
      std::max(2, int(std::sqrt(double(domain.grid().cell_count()) / 8000))) | 1;
  std::vector<std::int64_t> counts(bin_count);
  for (int y = box.y + modulo(-box.y, sample_stride); y < box.bottom(); y += sample_stride) {
    for (int x = box.x + modulo(-box.x, sample_stride); x < box.right(); x += sample_stride) {
      const float root = std::copysign(exact::sqrt(exact::abs(height(x, y))), height(x, y));
      ++counts[int(exact::clamp(root * bins_per_root_m + 0.5f * bin_count, 0, bin_count - 1))];
    }
  }
  domain.communicator().allreduce_sum(counts);
  double remaining = (1 - std::clamp(land_fraction, 0.002, 0.998)) *
                     double(std::reduce(counts.begin(), counts.end()));
  int bin = 0;
  while (remaining >= double(counts[bin])) remaining -= double(counts[bin++]);
  const float root =
      (float(bin + remaining / double(counts[bin])) - 0.5f * bin_count) / bins_per_root_m;
  return root * exact::abs(root);
}

void set_sea_level(const DomainDecomposition& domain, Field<float>& height, double land_fraction) {
  apply_land_fraction(domain, height, land_fraction, Field<std::uint8_t>(domain.box()));
}

Field<Cover> fill_seas(const DomainDecomposition& domain, Field<float>& height,
                       double land_fraction, bool keep_inland_seas) {
  // Filling a sea raises the level, which may isolate or create others; each pass leaves fewer.
  constexpr int max_pass_count = 4, strait_pass_count = 2;
  const Box box = domain.box();
  const std::int64_t tolerance = domain.grid().cell_count() / 2000;
  const std::int64_t min_inland_sea_cell_count =
      keep_inland_seas ? to_sea_cell_count(domain.grid(), min_inland_sea_fraction) : INT64_MAX;
  Field<std::uint8_t> filled(box);
  for (int pass = 1;; ++pass) {
    Field<Cover> cover = apply_land_fraction(domain, height, land_fraction, filled);
    std::int64_t changed_count = remove_polar_islets(domain, height, cover);
    const WaterBodies bodies(domain, cover);
    if (!keep_inland_seas && pass <= strait_pass_count &&
        open_straits(domain, height, cover, bodies))
      continue;
    bodies.for_each_enclosed_cell(box, [&](int x, int y,
                                           const ConnectedComponents::Component& body) {
      cover(x, y) = body.cell_count >= min_inland_sea_cell_count ? Cover::inland_sea : Cover::land;
      if (body.cell_count >= min_inland_sea_cell_count) return;
      filled(x, y) = 1;
      ++changed_count;
    });
    if (domain.communicator().allreduce_sum(changed_count) <= tolerance) return cover;
    if (pass < max_pass_count) continue;
    widen_ocean(domain, height, cover, land_fraction, tolerance);
    return cover;
  }
}

Field<Cover> find_seas(const DomainDecomposition& domain, const Field<float>& height) {
  Field<Cover> cover(domain.box());
  for_cells(domain.box(),
            [&](int x, int y) { cover(x, y) = height(x, y) < 0 ? Cover::ocean : Cover::land; });
  const std::int64_t min_inland_sea_cell_count =
      to_sea_cell_count(domain.grid(), min_inland_sea_fraction / 4);
  WaterBodies(domain, cover)
      .for_each_enclosed_cell(
          domain.box(), [&](int x, int y, const ConnectedComponents::Component& body) {
            cover(x, y) =
                body.cell_count >= min_inland_sea_cell_count ? Cover::inland_sea : Cover::land;
          });
  return cover;
}

}  // namespace worldfarm::hydrology
