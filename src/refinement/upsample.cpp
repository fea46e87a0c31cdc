// Every topology is a sheared square lattice, so one bicubic interpolation handles all of them. The
// sample positions are displaced by noise (domain warping), which hides the coarse grid and bends
// the rivers. The rounds that follow erode the added detail into valleys.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "height_compression.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/math/float16.hpp"
#include "worldfarm/math/noise.hpp"
#include "worldfarm/refinement/refine.hpp"
#include "worldfarm/tectonics/crust.hpp"

namespace worldfarm::refinement {
namespace {

using exact::lerp;

/// The amplitude of the warp for a doubling, and its limit, in coarse cells.
constexpr float warp_amplitude_cells = 1.6f, max_warp_cells = 1.7f;
/// The amplitude of added detail, as a fraction of the difference between adjacent coarse cells.
constexpr float detail_fraction = 0.8f;
/// On land the detail is biased upward, which confines rivers to their channels. Erosion removes
/// the excess.
constexpr float land_detail_bias = 0.6f;
/// Roughness that is added even to flat terrain, in compressed height: everywhere; in shallow
/// water, where it creates shoals and islets; and as a fraction of the height of high ground.
constexpr float min_roughness = 0.3f, shoal_roughness = 0.8f, highland_roughness = 0.03f;
/// Major rivers are lowered by this compressed height, so that no new depression beside them
/// diverts them. Lake beds are lowered with them, or the lakes would drain.
constexpr float entrenchment_depth = 1.2f;
/// The half-width of a channel's bed and the width of its valley side, in coarse cells. A major
/// river's bed is wide enough that no bend leaves a dam between two fine cells.
constexpr float bed_half_width_cells = 0.24f, major_bed_half_width_cells = 0.5f,
                valley_side_cells = 0.31f;
/// The beds of deeper lakes get almost no fine detail, which would speckle the shores of salt
/// lakes.
constexpr float smooth_lake_depth_m = 6;
constexpr std::uint16_t min_channel_discharge = Float16::encode(0.9f);

std::array<float, 4> compute_catmull_rom_weights(float t) {
  return {t * (-0.5f + t * (1 - 0.5f * t)), 1 + t * t * (-2.5f + 1.5f * t),
          t * (0.5f + t * (2 - 1.5f * t)), t * t * (-0.5f + 0.5f * t)};
}

/// Returns the factor for the fixed amplitudes above: smaller landforms are lower.
float compute_amplitude_scale(const Grid& coarse) {
  return exact::sqrt(exact::min(float(Geometry(coarse).resolution_km()) / 60, 1));
}

/// `height` is compressed, and `difference` is its mean absolute difference from the neighbors.
float compute_roughness(float height, float difference, float amplitude_scale) {
  const float sea_floor_damping = exact::lerp(0.5f, 1, exact::ramp(height, -30, -10));
  return difference * sea_floor_damping +
         amplitude_scale * (min_roughness + highland_roughness * exact::max(height - 20, 0) +
                            shoal_roughness * exact::ramp(exact::abs(height), 12, 3));
}

struct Sample {
  float compressed_height = 0, roughness = 0;
  bool is_inland = true;  ///< no adjacent coarse cell is sea, so none may be created
  Cell nearest_cell;
};

/// The coarse cells that cover one fine tile.
class CoarsePatch {
 public:
  CoarsePatch(const LevelFields& coarse, Box box)
      : grid_(coarse.domain.grid()),
        height_(coarse.domain.fetch(coarse.ground.height, box)),
        discharge_(coarse.domain.fetch(coarse.water.discharge, box)),
        major_discharge_(hydrology::get_major_river_threshold(grid_)),
        roughness_(box),
        channels_(box) {
    const Neighborhood& neighborhood = grid_.neighborhood();
    const Field<std::uint8_t> flow = coarse.domain.fetch(coarse.water.flow_direction, box);
    const Field<std::uint16_t> lake_depth = coarse.domain.fetch(coarse.water.lake_depth, box);
    const float amplitude_scale = compute_amplitude_scale(grid_);
    const float lake_roughness = 0.5f * amplitude_scale * amplitude_scale * amplitude_scale;
    for_cells(box, [&](int x, int y) {
      const float height = compress_height(height_(x, y));
      const float depth_m = float(lake_depth(x, y)) * hydrology::lake_depth_unit_m;
      const float entrenchment =
          discharge_(x, y) >= major_discharge_ ? 1 : exact::ramp(depth_m, 3, 15);
      height_(x, y) = height - entrenchment * exact::clamp(0.15f * height, 0,
                                                           amplitude_scale * entrenchment_depth);
    });
    for_cells(box.expand(-1, -2), [&](int x, int y) {
      float sum = 0;
      for (int k = 0; k < neighborhood.cardinal_count; ++k)
        sum += exact::abs(height_[get_neighbor(neighborhood, {x, y}, k)] - height_(x, y));
      const bool is_under_deep_lake =
          lake_depth(x, y) > hydrology::encode_lake_depth(smooth_lake_depth_m);
      roughness_(x, y) = compute_roughness(height_(x, y), sum / float(neighborhood.cardinal_count),
                                           amplitude_scale) *
                         (is_under_deep_lake ? lake_roughness : 1);

      if (height_(x, y) < 0) {
        channels_(x, y) = find_strait_directions({x, y});
      } else if (discharge_(x, y) >= min_channel_discharge && flow(x, y) != no_flow) {
        channels_(x, y) = 1 << flow(x, y);
      }
    });
  }

  /// Interpolates at `position`, which is in the plane of the coarse grid.
  Sample interpolate(Point position) const {
    const Neighborhood& neighborhood = grid_.neighborhood();
    Point axial{position.x - 0.5, position.y - 0.5};
    if (grid_.is_staggered()) {
      const double row = position.y / neighborhood.pitch.y - 0.5,
                   half_column = 2 * position.x / neighborhood.pitch.x - 0.5;
      axial = {(row + half_column) / 2, (row - half_column) / 2};
    }
    const int a = int(std::floor(axial.x)), b = int(std::floor(axial.y));
    const float u = float(axial.x - a), v = float(axial.y - b);
    const std::array<float, 4> weights_a = compute_catmull_rom_weights(u),
                               weights_b = compute_catmull_rom_weights(v);
    Sample sample;
    for (int j = 0; j < 4; ++j) {
      float row = 0;
      for (int i = 0; i < 4; ++i)
        row += weights_a[i] * height_[axial_to_cell(a + i - 1, b + j - 1)];
      sample.compressed_height += weights_b[j] * row;
    }

    float min_distance_squared = 1e9f, valley_weight = 0, valley_floor = 0;
    for (const int corner : {0, 1, 2, 3}) {
      const int i = corner & 1, j = corner >> 1;
      const Cell cell = axial_to_cell(a + i, b + j);
      sample.roughness += (i != 0 ? u : 1 - u) * (j != 0 ? v : 1 - v) * roughness_[cell];
      sample.is_inland &= height_[cell] >= 0;
      const float x = (u - float(i)) * neighborhood.offsets[0].vector_x +
                      (v - float(j)) * neighborhood.offsets[2].vector_x;
      const float y = (u - float(i)) * neighborhood.offsets[0].vector_y +
                      (v - float(j)) * neighborhood.offsets[2].vector_y;
      if (x * x + y * y < min_distance_squared) {
        min_distance_squared = x * x + y * y;
        sample.nearest_cell = cell;
      }
      const float bed_half_width = height_[cell] >= 0 && discharge_[cell] >= major_discharge_
                                       ? major_bed_half_width_cells
                                       : bed_half_width_cells;
      for (unsigned mask = channels_[cell]; mask != 0; mask &= mask - 1) {
        const int k = std::countr_zero(mask);
        const NeighborOffset& offset = neighborhood.offsets[k];
        const float segment_fraction = exact::clamp(
            (x * offset.vector_x + y * offset.vector_y) / exact::square(offset.length), 0, 1);
        const float channel_distance =
            exact::sqrt(exact::square(x - segment_fraction * offset.vector_x) +
                        exact::square(y - segment_fraction * offset.vector_y));
        const float weight =
            exact::smoothstep(channel_distance - bed_half_width, valley_side_cells, 0);
        if (weight < valley_weight || weight == 0) continue;
        const float next_height = height_[get_neighbor(neighborhood, cell, k)];
        const float bed_height =
            lerp(height_[cell], height_[cell] < 0 ? next_height : exact::max(next_height, -1),
                 segment_fraction);
        // Where beds overlap, the lowest is used, or a steep tributary would dam its river.
        valley_floor = weight == valley_weight ? exact::min(valley_floor, bed_height) : bed_height;
        valley_weight = weight;
      }
    }
    // Near the sea, the interpolated ground may already be below the river bed.
    if (sample.compressed_height < 0)
      valley_floor = exact::min(valley_floor, sample.compressed_height);
    sample.compressed_height = lerp(sample.compressed_height, valley_floor, valley_weight);
    sample.roughness *= 1 - valley_weight;
    return sample;
  }

 private:
  /// If a sea cell is mostly enclosed by land, as in a fjord or a strait, returns the bit mask of
  /// the directions that lead to sea. Otherwise returns 0.
  std::uint8_t find_strait_directions(Cell cell) const {
    const Neighborhood& neighborhood = grid_.neighborhood();
    unsigned sea_mask = 0;
    for (int k = 0; k < neighborhood.neighbor_count; ++k)
      sea_mask |= height_[get_neighbor(neighborhood, cell, k)] < 0 ? 1U << k : 0;
    if (2 * std::popcount(sea_mask) > neighborhood.neighbor_count) return 0;
    const unsigned cardinal_mask = sea_mask & ((1U << neighborhood.cardinal_count) - 1);
    return std::popcount(cardinal_mask) >= 2 ? cardinal_mask : sea_mask;
  }
  /// Converts axial lattice coordinates to a cell.
  Cell axial_to_cell(int a, int b) const {
    return grid_.is_staggered() ? Cell{(a - b) >> 1, a + b} : Cell{a, b};
  }

  const Grid& grid_;
  Field<float> height_;
  Field<std::uint16_t> discharge_;
  std::uint16_t major_discharge_;
  Field<float> roughness_;
  Field<std::uint8_t> channels_;  ///< one bit for each direction in which a channel is preserved
};

}  // namespace

void upsample_level(const LevelFields& coarse, Box region, const LevelFields& fine,
                    std::uint64_t seed, float warp_scale) {
  const Grid &grid = fine.domain.grid(), &coarse_grid = coarse.domain.grid();
  const Box box = fine.domain.box();
  const Point scale{double(region.width) / grid.width, double(region.height) / grid.height};
  const Box coarse_box = Box{region.x + int(box.x * scale.x), region.y + int(box.y * scale.y),
                             int(box.width * scale.x) + 2, int(box.height * scale.y) + 2}
                             .expand(6, 13);
  const CoarsePatch patch(coarse, coarse_box);
  const auto humidity = coarse.domain.fetch(coarse.humidity, coarse_box);
  const auto plate = coarse.domain.fetch(coarse.plate, coarse_box);
  const auto landform = coarse.domain.fetch(coarse.landform, coarse_box);

  const Random random = Random(seed, "refinement").derive_stream(grid.width);
  const double coarse_km = Geometry(coarse_grid).resolution_km();
  const Noise warp_noise_x(grid, random.derive_stream(0), 7 * coarse_km, 3 * coarse_km, 0.42f);
  const Noise warp_noise_y(grid, random.derive_stream(1), 7 * coarse_km, 3 * coarse_km, 0.42f);
  const Noise detail_noise(grid, random.derive_stream(2), 2.4 * coarse_km, coarse_km, 0.6f);
  const float step_scale = exact::sqrt(float(1 / scale.x - 1));
  const auto compute_warp = [&](float noise) {
    return exact::clamp(noise * warp_scale * warp_amplitude_cells * step_scale, -max_warp_cells,
                        max_warp_cells);
  };
  const Point pitch = coarse_grid.neighborhood().pitch;
  for_rows(box, [&](int y) {
    const PlanetCoordinates coordinates(grid, box.x, y, box.width);
    const std::vector<float> dx = warp_noise_x.sample(coordinates),
                             dy = warp_noise_y.sample(coordinates),
                             detail_row = detail_noise.sample(coordinates);
    for (int i = 0; i < box.width; ++i) {
      const Point position = grid.get_position({box.x + i, y});
      const Sample sample =
          patch.interpolate({region.x * pitch.x + position.x * scale.x + compute_warp(dx[i]),
                             region.y * pitch.y + position.y * scale.y + compute_warp(dy[i])});
      const float detail =
          detail_row[i] + land_detail_bias * exact::ramp(sample.compressed_height, 0, 3);
      const float height = decompress_height(
          sample.compressed_height + detail_fraction * step_scale * sample.roughness * detail);
      fine.ground.height.row(y)[i] = sample.is_inland ? exact::max(height, 0.5f) : height;
      fine.humidity.row(y)[i] = humidity[sample.nearest_cell];
      fine.plate.row(y)[i] = plate[sample.nearest_cell];
      fine.landform.row(y)[i] = landform[sample.nearest_cell];
    }
  });
  tectonics::initialize_rock(grid, fine.ground, seed);
}

}  // namespace worldfarm::refinement
