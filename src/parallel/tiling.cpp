#include "worldfarm/parallel/tiling.hpp"

#include <algorithm>
#include <cstdint>
#include <format>
#include <optional>
#include <vector>

#include "worldfarm/grid/field.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {

std::optional<Size> find_best_layout(const Grid& grid, int rank_count) {
  // A halo column costs more than a halo row: each of its cells is in a separate cache line.
  constexpr int column_cost = 16;
  std::optional<Size> best;
  std::int64_t min_cost = 0;
  for (int column_count = 1; column_count <= rank_count; ++column_count) {
    const int band_count = rank_count / column_count;
    if (column_count * band_count != rank_count || grid.width / column_count < halo_width ||
        grid.height / 2 < band_count)
      continue;
    const std::int64_t cost = std::int64_t{column_count} * grid.height * column_cost +
                              std::int64_t{band_count} * grid.width;
    if (!best || cost < min_cost) {
      best = {column_count, band_count};
      min_cost = cost;
    }
  }
  return best;
}

/// Returns `part_count + 1` boundaries. All but the last are multiples of `unit`.
std::vector<int> split_evenly(int length, int part_count, int unit) {
  std::vector<int> boundaries(part_count + 1, length);
  for (int i = 0; i < part_count; ++i)
    boundaries[i] = int(std::int64_t{length / unit} * i / part_count) * unit;
  return boundaries;
}

int find_interval(const std::vector<int>& boundaries, int coordinate) {
  return int(std::upper_bound(boundaries.begin(), boundaries.end(), coordinate) -
             boundaries.begin()) -
         1;
}

}  // namespace

Size compute_tile_layout(const Grid& grid, int rank_count) {
  if (const auto layout = find_best_layout(grid, rank_count)) return *layout;
  int usable_rank_count = std::min<std::int64_t>(rank_count, grid.cell_count() / 4);
  while (usable_rank_count > 1 && !find_best_layout(grid, usable_rank_count)) --usable_rank_count;
  throw UsageError(
      std::format("a {}x{} map cannot be split into {} tiles of at least 2x2 cells; use {} ranks "
                  "or a larger map",
                  grid.width, grid.height, rank_count, usable_rank_count));
}

Tiling Tiling::make_uniform(const Grid& grid, int rank_count) {
  const Size layout = compute_tile_layout(grid, rank_count);
  return {split_evenly(grid.height, layout.height, 2),
          std::vector(layout.height, split_evenly(grid.width, layout.width, 1))};
}

Box Tiling::get_rank_box(int rank) const {
  const int column_count = layout().width, i = rank % column_count, band = rank / column_count;
  const std::vector<int>& boundaries = columns[band];
  return {boundaries[i], rows[band], boundaries[i + 1] - boundaries[i],
          rows[band + 1] - rows[band]};
}

int Tiling::find_owner(Cell cell) const {
  const int band = find_interval(rows, cell.y);
  return band * layout().width + find_interval(columns[band], cell.x);
}

std::vector<int> Tiling::find_owners(Box box) const {
  std::vector<int> ranks;
  if (box.empty()) return ranks;
  for (int band = find_interval(rows, box.y); rows[band] < box.bottom(); ++band) {
    const std::vector<int>& boundaries = columns[band];
    for (int i = find_interval(boundaries, box.x); boundaries[i] < box.right(); ++i)
      ranks.push_back(band * layout().width + i);
  }
  return ranks;
}

}  // namespace worldfarm
