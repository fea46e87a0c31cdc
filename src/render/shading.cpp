#include "shading.hpp"

namespace worldfarm::render {

void interleave(const std::vector<float>& channels, Color* pixels) {
  dispatch_simd([&] {
    const std::size_t width = channels.size() / 3;
    const float *red = channels.data(), *green = red + width, *blue = green + width;
    Color* out = pixels;
#pragma omp simd
    for (std::size_t i = 0; i < width; ++i) {
      out[i].red = to_byte(red[i]);
      out[i].green = to_byte(green[i]);
      out[i].blue = to_byte(blue[i]);
    }
  });
}

}  // namespace worldfarm::render
