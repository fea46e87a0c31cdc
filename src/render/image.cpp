#include "worldfarm/render/image.hpp"

#include <algorithm>
#include <vector>

namespace worldfarm::render {

Image make_filled_image(Size size, Color color) {
  return {size.width, size.height, std::vector<Color>(size.cell_count(), color)};
}

void blit(Image& image, const Image& source, int x, int y) {
  const Box box =
      Box{x, y, source.width, source.height}.intersect({0, 0, image.width, image.height});
  if (box.empty()) return;
  for (int row = box.y; row < box.bottom(); ++row) {
    std::copy_n(&source.at(box.x - x, row - y), box.width, &image.at(box.x, row));
  }
}

}  // namespace worldfarm::render
