// An in-place gather in which each cell copies one neighbor, with one memcpy per run of cells.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "worldfarm/stencil/row_sweep.hpp"

namespace worldfarm::stencil {

/// Cells [begin, end) of row `y`, indexed from the box's first column, each copy their neighbor
/// `direction`.
struct GatherRun {
  int y, begin, end, direction;
};

/// For each row, applies the runs `get_runs(y)` to every field, then calls `finish_row(y)`, which
/// may overwrite cells of that row. Elements are at most 4 bytes. The halos must be current.
template <class GetRuns, class FinishRow>
void gather_runs(const Grid& grid, std::span<UntypedField* const> fields, const GetRuns& get_runs,
                 const FinishRow& finish_row) {
  const Box box = fields.front()->box();
  const int field_count = int(fields.size());
  // Each layer holds the raw bytes of one field.
  const auto load = [&](int y, RowBuffer buffer) {
    for (int layer = 0; layer < field_count; ++layer) {
      const std::size_t element_size = fields[layer]->element_size();
      std::memcpy(reinterpret_cast<char*>(buffer[layer]) - element_size,
                  fields[layer]->bytes(box.x - 1, y), (box.width + 2) * element_size);
    }
  };
  sweep_rows(grid, fields, field_count, load, [&](const RowWindow& window) {
    const int y = window.y;
    for (const GatherRun& run : get_runs(y)) {
      const int dx = grid.neighborhood().offsets[run.direction].dx[y & 1];
      const std::ptrdiff_t row_offset = window.neighbor_offsets[run.direction] - dx;
      for (int layer = 0; layer < field_count; ++layer) {
        const std::ptrdiff_t element_size = fields[layer]->element_size();
        const auto* source_row = reinterpret_cast<const char*>(window.center[layer] + row_offset);
        std::memcpy(fields[layer]->bytes(box.x + run.begin, y),
                    source_row + (run.begin + dx) * element_size,
                    (run.end - run.begin) * element_size);
      }
    }
    finish_row(y);
  });
}

}  // namespace worldfarm::stencil
