#include "worldfarm/formats/height_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <format>

#include "strips.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::formats {

Size validate_raster_size(std::int64_t width, std::int64_t height) {
  constexpr std::int64_t max_side = 1 << 20, max_cell_count = std::int64_t{1} << 34;
  if (std::min(width, height) < 1 || std::max(width, height) > max_side ||
      width * height > max_cell_count) {
    throw UsageError(
        std::format("the header declares a size of {}x{}; each side must be 1 to {} cells, and the "
                    "total at most {}. If the file is valid, downsample it first",
                    width, height, max_side, max_cell_count));
  }
  return {int(width), int(height)};
}

float get_gray_level(float red, float green, float blue, Cell pixel) {
  if (red == green && green == blue) return red;
  throw UsageError(
      std::format("the file is a colour image (pixel {},{} is not grey); use a grey height map, or "
                  "set relief.colours if it is a terrain-rgb or terrarium PNG",
                  pixel.x, pixel.y));
}

HeightFile layer_as_file(const WorldView& world, Layer layer) {
  HeightFile file{world.grid().size()};
  file.white_level = 0;
  file.read = [&world, layer](Box box, const RowSink& sink) {
    for (const Box& strip : partition_into_strips(box)) {
      Field<float> values = read_layer_in_parallel(world, layer, strip);
      for (int y = strip.y; y < strip.bottom(); ++y) {
        sink(y, {values.row(y), std::size_t(box.width)});
      }
    }
  };
  return file;
}

Size compute_equivalent_size(const Grid& source, Topology topology) {
  const Grid target{1, 1, topology};
  const Point source_pitch = source.neighborhood().pitch,
              target_pitch = target.neighborhood().pitch;
  const double stretch =
      std::sqrt(source_pitch.x * target_pitch.y / (source_pitch.y * target_pitch.x));
  const int row_multiple = target.is_staggered() ? 2 : 1;
  return {int(std::lround(source.width * stretch)),
          int(std::lround(source.height / stretch / row_multiple)) * row_multiple};
}

}  // namespace worldfarm::formats
