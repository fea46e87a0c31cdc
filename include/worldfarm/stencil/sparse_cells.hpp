// Scalar execution of a kernel on a few cells, read directly from the fields.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"

namespace worldfarm::stencil {

/// The offsets in cells from a cell to each neighbor. Unused entries are 0.
using NeighborOffsets = std::array<std::ptrdiff_t, 8>;

/// The offsets for row `y` of `field`, or of any other field with the same box.
inline NeighborOffsets compute_neighbor_offsets(const UntypedField& field,
                                                const Neighborhood& neighborhood, int y) {
  NeighborOffsets offsets{};
  for (int k = 0; k < neighborhood.neighbor_count; ++k)
    offsets[k] = neighborhood.offsets[k].dy * field.stride() + neighborhood.offsets[k].dx[y & 1];
  return offsets;
}

/// The neighborhood of cell `index` of a row. `read(i)` returns the values at offset `i` from the
/// row's first cell.
template <class Read>
struct FieldNeighborhood {
  const Read& read;
  const NeighborOffsets& offsets;
  int neighbor_count;
  int index;

  auto center() const { return read(index); }
  auto neighbor(int k) const { return read(index + offsets[k]); }
};

/// Calls `visit(i)`, in order, for each cell of row `y` that has a neighbor with another label.
template <class Visit>
void for_label_boundary_cells(const Field<std::uint8_t>& labels, const NeighborOffsets& offsets,
                              int y, const Visit& visit) {
  constexpr int block_size = 16;
  const std::uint8_t* row = labels.row(y);
  const int width = labels.box().width;
  for (int begin = 0; begin < width; begin += block_size) {
    std::array<std::uint8_t, block_size> differences{};
#pragma GCC unroll 8
    for (const std::ptrdiff_t offset : offsets) {
#pragma omp simd
      for (int i = 0; i < block_size; ++i)
        differences[i] |= row[begin + i] ^ row[begin + i + offset];
    }
    const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(differences);
    if ((words[0] | words[1]) == 0) continue;
    for (int i = 0; i < std::min(block_size, width - begin); ++i) {
      if (differences[i] != 0) visit(begin + i);
    }
  }
}

}  // namespace worldfarm::stencil
