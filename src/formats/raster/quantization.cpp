#include "quantization.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "strips.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::formats {
namespace {

/// The minimum and maximum heights, in meters, that round to a valid sample.
std::pair<double, double> compute_representable_range(HeightScale scale, int white_level) {
  const double min_m = scale.offset_m - scale.meters_per_unit / 2;
  return {min_m, min_m + (white_level + 1) * scale.meters_per_unit};
}

int quantize_height(float height_m, HeightScale scale, int white_level) {
  const double sea_level = -scale.offset_m / scale.meters_per_unit;
  const int min_land_sample = int(std::ceil(sea_level));
  const int sample = int(std::lrint(
      std::clamp(sea_level + height_m / scale.meters_per_unit, 0.0, double(white_level))));
  return height_m < 0 ? std::min(sample, min_land_sample - 1) : std::max(sample, min_land_sample);
}

}  // namespace

QuantizedHeights quantize_elevation(const WorldView& world, Box box, HeightScale scale,
                                    int white_level) {
  QuantizedHeights result{.samples = std::vector<std::uint16_t>(box.cell_count())};
  const auto [min_m, max_m] = compute_representable_range(scale, white_level);
  const Field<float> heights = world.read(Layer::elevation, box);
  auto output = result.samples.begin();
  for (int y = box.y; y < box.bottom(); ++y) {
    for (const float height_m : std::span(heights.row(y), box.width)) {
      *output++ = std::uint16_t(quantize_height(height_m, scale, white_level));
      result.clipped_count += height_m < min_m || height_m > max_m;
    }
  }
  return result;
}

void for_each_quantized_strip(const Job& job, HeightScale scale, int white_level,
                              const std::function<void(const std::vector<std::uint16_t>&)>& sink) {
  // Strips must not be thin: each one that overlaps a chunk of world.h5 may decompress it again.
  constexpr int min_cell_count = 1 << 17, max_cell_count = 1 << 19, target_row_count = 64;
  const Box map = job.world.grid().box();
  const std::vector<Box> strips = partition_into_strips(
      map, std::clamp(map.width * target_row_count, min_cell_count, max_cell_count));
  std::int64_t clipped_count = 0;
  run_ordered_pipeline(
      std::ssize(strips),
      [&](std::int64_t i) { return quantize_elevation(job.world, strips[i], scale, white_level); },
      [&](std::int64_t, const QuantizedHeights& strip) {
        clipped_count += strip.clipped_count;
        sink(strip.samples);
      });
  if (clipped_count > 0 && job.log) {
    const auto [min_m, max_m] = compute_representable_range(scale, white_level);
    job.log(std::format("{} cells are outside this format's range of {} to {} m, and are clipped",
                        clipped_count, text::format_number(min_m), text::format_number(max_m)));
  }
}

}  // namespace worldfarm::formats
