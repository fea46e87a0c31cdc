// The untyped layer of the CPU executor: an in-place sweep over rows. The old values that are still
// needed stay in a cache-resident ring buffer, so fields can be 16-bit and need no second copy.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "worldfarm/execution/simd.hpp"
#include "worldfarm/grid/field.hpp"
#include "worldfarm/grid/grid.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::stencil {

/// The number of floats in the widest vector.
inline constexpr int simd_width = row_padding;
/// The number of cells that are computed between two batches of prefetches.
inline constexpr int prefetch_chunk_size = 64;
inline constexpr int scratch_layer_count = 8;

/// Both layers and fields can be read up to this rounded width.
constexpr int round_up_to_simd_width(int count) {
  return (count + simd_width - 1) / simd_width * simd_width;
}

/// One row of several layers of floats. Index 0 is the box's first column; the halo lies on either
/// side.
struct RowBuffer {
  float* data;
  std::ptrdiff_t layer_stride;
  float* operator[](int layer) const { return data + layer * layer_stride; }
};

/// One of the cache lines that a field occupies in the first chunk of the box's first row.
struct CacheLine {
  const std::byte* address;
  std::ptrdiff_t element_size;
};

/// A row and its adjacent rows, as they were before the sweep.
struct RowWindow {
  int y, width;
  RowBuffer center;
  /// From a cell of `center` to each neighbor in the same layer, in floats.
  std::array<std::ptrdiff_t, 8> neighbor_offsets;
  /// `scratch_layer_count` layers, valid until the next row.
  RowBuffer scratch;
  std::span<const CacheLine> prefetch_lines;
  /// From the box's first cell to the next row that the sweep loads, in cells.
  std::ptrdiff_t prefetch_offset;

  /// Calls `process(begin, count)` for chunks of complete vectors that cover the row. A large map
  /// is memory-bound, so each chunk first prefetches its columns of the next row.
  template <class Process>
  void for_chunks(const Process& process) const {
    const int chunk_size = prefetch_lines.empty() ? width : prefetch_chunk_size;
    for (int begin = 0; begin < width; begin += chunk_size) {
      for (const CacheLine& line : prefetch_lines)
        __builtin_prefetch(line.address + (prefetch_offset + begin) * line.element_size, 0, 2);
      process(begin, round_up_to_simd_width(std::min(chunk_size, width - begin)));
    }
  }
};

namespace detail {
enum class Workspace { ring, ghost_rows };
/// A cache-aligned buffer of at least `float_count` floats, with `row_padding` more before it. The
/// calling thread reuses it across sweeps.
float* get_workspace(Workspace workspace, std::size_t float_count);
/// Empty if the map fits in the cache.
std::vector<CacheLine> list_prefetch_lines(const Grid& grid,
                                           std::span<const UntypedField* const> fields);
}  // namespace detail

/// Calls `load(y, RowBuffer)`, which fills `layer_count` layers from the fields, for each row of
/// the box and its halo. Calls `update(RowWindow)`, which may overwrite its row of the fields, for
/// each row of the box. Both run on several threads, under `dispatch_simd`. `fields` lists every
/// field that they access; all have the same box.
template <class Load, class Update>
void sweep_rows(const Grid& grid, std::span<const UntypedField* const> fields, int layer_count,
                const Load& load, const Update& update) {
  constexpr int max_radius = 2;

  const Box box = fields.front()->box();
  const Neighborhood& neighborhood = grid.neighborhood();
  const int radius = neighborhood.row_radius(), ring_row_count = 2 * radius + 1;
  // An odd number of cache lines, so that layers do not map to the same cache sets.
  const std::ptrdiff_t layer_stride =
      ((round_up_to_simd_width(box.width) + 2 * row_padding) / 16 | 1) * 16;
  const std::ptrdiff_t row_stride = layer_count * layer_stride;
  const std::vector<CacheLine> prefetch_lines = detail::list_prefetch_lines(grid, fields);
  const auto load_row = [&](int y, RowBuffer row) { dispatch_simd([&] { load(y, row); }); };

  // Other threads overwrite the rows on either side of a range, so these ghost rows are loaded
  // before any row is updated.
  const RowPartition partition(box);
  const std::ptrdiff_t ghost_stride = 2 * radius * row_stride;
  float* const ghost_rows =
      detail::get_workspace(detail::Workspace::ghost_rows, partition.range_count() * ghost_stride);
  const auto get_ghost_row = [&](int range_index, int y) {
    const RowRange range = partition[range_index];
    const int slot = y < range.begin ? y - range.begin + radius : y - range.end + radius;
    return RowBuffer{ghost_rows + range_index * ghost_stride + slot * row_stride, layer_stride};
  };
  const auto load_ghost_rows = [&](int range_index) {
    const RowRange range = partition[range_index];
    for (int i = 0; i < radius; ++i) {
      for (const int y : {range.begin - 1 - i, range.end + i})
        load_row(y, get_ghost_row(range_index, y));
    }
  };

  partition.run_parallel(load_ghost_rows, [&](int range_index) {
    const RowRange range = partition[range_index];
    float* const ring = detail::get_workspace(
        detail::Workspace::ring, ring_row_count * row_stride + scratch_layer_count * layer_stride);
    const auto get_row = [&](int y) {
      if (y < range.begin || y >= range.end) return get_ghost_row(range_index, y);
      return RowBuffer{ring + (y - range.begin) % ring_row_count * row_stride, layer_stride};
    };
    for (int y = range.begin; y < std::min(range.begin + radius, range.end); ++y)
      load_row(y, get_row(y));
    for (int y = range.begin; y < range.end; ++y) {
      if (y + radius < range.end) load_row(y + radius, get_row(y + radius));
      RowWindow window{.y = y,
                       .width = box.width,
                       .center = get_row(y),
                       .neighbor_offsets = {},
                       .scratch = {ring + ring_row_count * row_stride, layer_stride},
                       .prefetch_lines = prefetch_lines,
                       .prefetch_offset = (std::min(y + radius + 1, range.end) - box.y) *
                                          fields.front()->stride()};
      std::array<std::ptrdiff_t, 2 * max_radius + 1> row_offsets{};
      for (int dy = -radius; dy <= radius; ++dy)
        row_offsets[dy + max_radius] = get_row(y + dy).data - window.center.data;
      for (int k = 0; k < neighborhood.neighbor_count; ++k) {
        const NeighborOffset& offset = neighborhood.offsets[k];
        window.neighbor_offsets[k] = row_offsets[offset.dy + max_radius] + offset.dx[y & 1];
      }
      dispatch_simd([&] { update(window); });
    }
  });
}

}  // namespace worldfarm::stencil
