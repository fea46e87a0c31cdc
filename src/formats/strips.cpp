#include "strips.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace worldfarm::formats {

std::vector<Box> partition_into_strips(Box box, int max_cell_count) {
  // Strip boundaries are multiples of a power of two, to align with the chunks of world.h5.
  constexpr int max_row_count = 256;
  const int row_count =
      int(std::bit_floor(unsigned(std::clamp(max_cell_count / box.width, 2, max_row_count))));
  std::vector<Box> strips;
  for (int y = box.y - modulo(box.y, row_count); y < box.bottom(); y += row_count) {
    strips.push_back(Box{box.x, y, box.width, row_count}.intersect(box));
  }
  return strips;
}

std::vector<Box> partition_into_tiles(Size size, int side) {
  std::vector<Box> tiles;
  for (int y = 0; y < size.height; y += side) {
    for (int x = 0; x < size.width; x += side) {
      tiles.push_back({x, y, std::min(side, size.width - x), std::min(side, size.height - y)});
    }
  }
  return tiles;
}

Field<float> read_layer_in_parallel(const WorldView& world, Layer layer, Box box) {
  constexpr int columns_per_task = 512;
  Field<float> values(box);
  parallel_for((box.width + columns_per_task - 1) / columns_per_task, [&](std::int64_t i) {
    const Box slice =
        Box{box.x + int(i) * columns_per_task, box.y, columns_per_task, box.height}.intersect(box);
    values.copy_from(world.read(layer, slice), slice);
  });
  return values;
}

}  // namespace worldfarm::formats
