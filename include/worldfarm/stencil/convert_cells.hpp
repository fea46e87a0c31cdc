// Vectorized element-wise conversion between arrays of different types.
#pragma once

#include <algorithm>

namespace worldfarm::stencil {

/// Sets `destination[i] = convert(sources[i]...)` for i in [0, count). A final, overlapping vector
/// replaces the scalar remainder loop, so `destination` must not alias any of `sources`.
template <class Destination, class Convert, class... Sources>
void convert_cells(int count, Destination* destination, Convert convert,
                   const Sources*... sources) {
  constexpr int block_size = 64 / int(std::min({sizeof(Destination), sizeof(Sources)...}));
  if (count < block_size) {
    for (int i = 0; i < count; ++i) destination[i] = convert(sources[i]...);
    return;
  }
  for (int offset = 0; offset < count; offset += block_size) {
    const int begin = std::min(offset, count - block_size);
#pragma omp simd
    for (int i = 0; i < block_size; ++i) destination[begin + i] = convert(sources[begin + i]...);
  }
}

}  // namespace worldfarm::stencil
