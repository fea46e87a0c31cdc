// One region of an image and the cells that it shows. A pixel's value depends only on its
// coordinates in the full image, so separately rendered regions join without seams.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "shading.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::render {

/// Splits `region` into blocks whose frames each need a few tens of megabytes.
std::vector<Box> split_into_blocks(Box region);

class Frame {
 public:
  /// The width, in cardinal steps, of the halo of cells read for filters and river tracing.
  static constexpr int halo_cells = 7;

  /// `margin` is the number of pixels around `region` that the theme's filters read.
  Frame(const WorldView& world, Size full_size, Box region, int margin);

  const WorldView& world() const { return *world_; }
  const Grid& grid() const { return world_->grid(); }
  /// The world's grid, or that of the overview level whose cells are closest to a pixel in size.
  const Grid& level_grid() const { return level_grid_; }
  int level() const { return level_; }
  Size full_size() const { return full_size_; }
  Box region() const { return region_; }
  Box padded_region() const { return padded_region_; }  ///< the region and its margin
  Box cell_box() const { return cell_box_; }            ///< on `level_grid`, unwrapped

  float cell_pixels() const { return cell_pixels_; }  ///< square root of a cell's area
  float pixel_km() const { return pixel_km_; }
  float cell_km() const { return cell_pixels_ * pixel_km_; }
  Point get_cell_center(Cell cell) const;
  Cell find_cell(Point pixel) const;

  Plane read(Layer layer) const { return world_->read(layer, cell_box_, level_); }
  /// The weighted mean of each cell's neighbors.
  Plane average_neighbors(const Plane& cells) const;
  /// Interpolates each cell toward that mean; `strength` is 0 to 1.
  Plane blur_cells(const Plane& cells, float strength) const;
  /// Resamples from cells to pixels with Catmull-Rom splines.
  Plane interpolate(const Plane& cells) const;
  /// Fractal noise over the padded region, without the octaves below the pixel resolution.
  /// `warp` displaces each sample to the right and down, in pixels (domain warping).
  Plane generate_noise(std::string_view purpose, double max_wavelength_pixels,
                       double min_wavelength_pixels, float gain, const Plane* warp = nullptr) const;

  /// The pixels that annotations will cover, where no symbol may be placed.
  std::vector<Box> reserved_boxes;

 private:
  /// For each pixel along one axis, the first of its four samples and their weights.
  struct FilterTaps {
    FilterTaps() = default;
    FilterTaps(int first_pixel, int pixel_count, double pixels_per_sample, double first_center);
    std::vector<int> first_sample;
    std::array<std::vector<float>, 4> weight;
  };
  std::vector<float> upsample_staggered_row(const Plane& cells, int y) const;

  const WorldView* world_;
  Size full_size_;
  Box region_, padded_region_, cell_box_;
  int level_ = 0;
  Grid level_grid_;
  Point pitch_;  ///< the column and row spacing, in pixels
  float cell_pixels_, pixel_km_;
  FilterTaps column_taps_, row_taps_;
};

}  // namespace worldfarm::render
