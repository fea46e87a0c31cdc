#include "frame.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "worldfarm/classify/flow_network.hpp"
#include "worldfarm/grid/geometry.hpp"
#include "worldfarm/math/noise.hpp"

namespace worldfarm::render {
namespace {

/// Smaller cells are rendered from the next overview level.
constexpr double min_cell_pixels = 0.7;
constexpr double min_noise_wavelength_pixels = 2;
constexpr Size max_block_size{512, 256};

int floor_to_int(double x) { return int(std::floor(x)); }

/// The value midway between `b` and `c`, on the cubic through all four.
float interpolate_midpoint(float a, float b, float c, float d) {
  return (b + c) * 0.5625f - (a + d) * 0.0625f;
}

}  // namespace

std::vector<Box> split_into_blocks(Box region) {
  std::vector<Box> blocks;
  for (int y = region.y; y < region.bottom(); y += max_block_size.height) {
    for (int x = region.x; x < region.right(); x += max_block_size.width) {
      blocks.push_back(region.intersect({x, y, max_block_size.width, max_block_size.height}));
    }
  }
  return blocks;
}

Frame::FilterTaps::FilterTaps(int first_pixel, int pixel_count, double pixels_per_sample,
                              double first_center) {
  for (int pixel = first_pixel; pixel < first_pixel + pixel_count; ++pixel) {
    const double position = (pixel + 0.5) / pixels_per_sample - first_center;
    const auto t = float(position - std::floor(position));
    first_sample.push_back(floor_to_int(position) - 1);
    weight[0].push_back(t * (-0.5f + t * (1 - 0.5f * t)));
    weight[1].push_back(1 + t * t * (-2.5f + 1.5f * t));
    weight[2].push_back(t * (0.5f + t * (2 - 1.5f * t)));
    weight[3].push_back(t * t * (-0.5f + 0.5f * t));
  }
}

Frame::Frame(const WorldView& world, Size full_size, Box region, int margin)
    : world_(&world),
      full_size_(full_size),
      region_(region),
      padded_region_(region.expand(margin, margin)),
      level_grid_(world.grid()),
      pitch_{double(full_size.width) / level_grid_.width,
             double(full_size.height) / level_grid_.height},
      cell_pixels_(float(std::sqrt(pitch_.x * pitch_.y))),
      pixel_km_(float(std::sqrt(Geometry(level_grid_).mean_cell_area_km2())) / cell_pixels_) {
  while (cell_pixels_ < min_cell_pixels) {
    level_grid_ = classify::get_overview_grid(world, ++level_);
    pitch_ = {2 * pitch_.x, 2 * pitch_.y};
    cell_pixels_ *= 2;
  }
  const int left = floor_to_int(padded_region_.x / pitch_.x),
            top = floor_to_int(padded_region_.y / pitch_.y);
  const Box covered_cells{left, top, floor_to_int(padded_region_.right() / pitch_.x) + 1 - left,
                          floor_to_int(padded_region_.bottom() / pitch_.y) + 1 - top};
  const bool has_two_rows_per_step =
      level_grid_.topology == Topology::iso || level_grid_.topology == Topology::iso_hex;
  cell_box_ = covered_cells.expand(halo_cells, has_two_rows_per_step ? 2 * halo_cells : halo_cells);
  column_taps_ = FilterTaps(padded_region_.x, padded_region_.width,
                            level_grid_.is_staggered() ? pitch_.x / 2 : pitch_.x, 0.5);
  row_taps_ = FilterTaps(padded_region_.y, padded_region_.height, pitch_.y, 0.5);
}

Point Frame::get_cell_center(Cell cell) const {
  const Point position = level_grid_.get_position(cell), step = level_grid_.neighborhood().pitch;
  return {position.x / step.x * pitch_.x, position.y / step.y * pitch_.y};
}

Cell Frame::find_cell(Point pixel) const {
  const Point step = level_grid_.neighborhood().pitch;
  return level_grid_.find_nearest_cell({pixel.x / pitch_.x * step.x, pixel.y / pitch_.y * step.y});
}

Plane Frame::average_neighbors(const Plane& cells) const {
  const Neighborhood& neighborhood = level_grid_.neighborhood();
  Plane mean(cell_box_);
  for_rows_simd(cell_box_, [&](int y) {
    float* out = mean.row(y);
    const int width = cell_box_.width;
    // A diagonal neighbor has half the weight of a cardinal one.
    const float cardinal_weight =
        2 / float(neighborhood.neighbor_count + neighborhood.cardinal_count);
    for (int k = 0; k < neighborhood.neighbor_count; ++k) {
      const float* in =
          cells.row(y + neighborhood.offsets[k].dy) + neighborhood.offsets[k].dx[y & 1];
      const float weight = k < neighborhood.cardinal_count ? cardinal_weight : cardinal_weight / 2;
#pragma omp simd
      for (int i = 0; i < width; ++i) out[i] += weight * in[i];
    }
  });
  return mean;
}

Plane Frame::blur_cells(const Plane& cells, float strength) const {
  const Plane neighbor_mean = average_neighbors(cells);
  return compute_plane(cell_box_, [&, strength](int x, int y) {
    return exact::lerp(cells(x, y), neighbor_mean(x, y), strength);
  });
}

/// Doubles the horizontal resolution of a staggered row by interpolating between its cells.
std::vector<float> Frame::upsample_staggered_row(const Plane& cells, int y) const {
  std::vector<float> samples(2 * std::size_t(cell_box_.width) + 1);
  dispatch_simd([&] {
    const int odd = y & 1, width = cell_box_.width;
    const float horizontal_weight = level_grid_.topology == Topology::hex   ? 0.8f
                                    : level_grid_.topology == Topology::iso ? 0.5f
                                                                            : 0;
    const float* row = cells.row(y);
    const float *above = cells.row(y - 1) + odd, *below = cells.row(y + 1) + odd;
    const float *far_above = cells.row(y - 3) + odd, *far_below = cells.row(y + 3) + odd;
    float* out = samples.data() + odd;
#pragma omp simd
    for (int i = 0; i < width; ++i) {
      out[2 * i] = row[i];
      out[2 * i + 1] = exact::lerp(
          interpolate_midpoint(far_above[i], above[i], below[i], far_below[i]),
          interpolate_midpoint(row[i - 1], row[i], row[i + 1], row[i + 2]), horizontal_weight);
    }
  });
  return samples;
}

Plane Frame::interpolate(const Plane& cells) const {
  const int top = row_taps_.first_sample.front(), left = padded_region_.x;
  const bool is_staggered = level_grid_.is_staggered();
  Plane horizontal_pass({left, top, padded_region_.width, row_taps_.first_sample.back() + 4 - top});
  for_rows(horizontal_pass.box(), [&](int y) {
    const std::vector<float> upsampled =
        is_staggered ? upsample_staggered_row(cells, y) : std::vector<float>();
    dispatch_simd([&] {
      const float* in = is_staggered ? upsampled.data() : cells.row(y);
      const int origin = is_staggered ? 2 * cell_box_.x : cell_box_.x, width = padded_region_.width;
      const int* first_sample = column_taps_.first_sample.data();
      const float *w0 = column_taps_.weight[0].data(), *w1 = column_taps_.weight[1].data();
      const float *w2 = column_taps_.weight[2].data(), *w3 = column_taps_.weight[3].data();
      float* out = horizontal_pass.row(y);
#pragma omp simd
      for (int i = 0; i < width; ++i) {
        const int j = first_sample[i] - origin;
        out[i] = w0[i] * in[j] + w1[i] * in[j + 1] + w2[i] * in[j + 2] + w3[i] * in[j + 3];
      }
    });
  });
  return compute_plane(padded_region_, [&](int x, int y) {
    const int i = y - padded_region_.y, row = row_taps_.first_sample[i];
    return row_taps_.weight[0][i] * horizontal_pass(x, row) +
           row_taps_.weight[1][i] * horizontal_pass(x, row + 1) +
           row_taps_.weight[2][i] * horizontal_pass(x, row + 2) +
           row_taps_.weight[3][i] * horizontal_pass(x, row + 3);
  });
}

Plane Frame::generate_noise(std::string_view purpose, double max_wavelength_pixels,
                            double min_wavelength_pixels, float gain, const Plane* warp) const {
  Plane values(padded_region_);
  if (max_wavelength_pixels < min_noise_wavelength_pixels) return values;
  const Noise noise(grid(), Random(0, purpose), max_wavelength_pixels * pixel_km_,
                    std::max(min_wavelength_pixels, min_noise_wavelength_pixels) * pixel_km_, gain);
  const Placement& placement = grid().placement;
  PlanetCoordinates columns(grid(), 0, 0, padded_region_.width);
  for (int i = 0; i < padded_region_.width; ++i) {
    columns.x[i] = float(placement.origin.x +
                         placement.span.x * (padded_region_.x + i + 0.5) / full_size_.width);
  }
  for_rows(padded_region_, [&](int y) {
    PlanetCoordinates row = columns;
    std::ranges::fill(row.y,
                      float(placement.origin.y + placement.span.y * (y + 0.5) / full_size_.height));
    for (int i = 0; warp && i < padded_region_.width; ++i) {
      row.x[i] += warp->row(y)[i] * float(placement.span.x / full_size_.width);
      row.y[i] += warp->row(y)[i] * float(0.5 * placement.span.y / full_size_.height);
    }
    std::copy_n(noise.sample(row).begin(), padded_region_.width, values.row(y));
  });
  return values;
}

}  // namespace worldfarm::render
