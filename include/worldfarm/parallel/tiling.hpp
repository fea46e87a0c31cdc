// A partition of the map into row bands, and of each band into the same number of tiles: one tile
// per rank.
#pragma once

#include <vector>

#include "worldfarm/grid/grid.hpp"

namespace worldfarm {

/// Returns the tile counts along x and y. Throws UsageError if the map is too small for
/// `rank_count`.
Size compute_tile_layout(const Grid& grid, int rank_count);

struct Tiling {
  /// Tiles of equal size, to within rounding.
  static Tiling make_uniform(const Grid& grid, int rank_count);

  Size layout() const { return {int(columns[0].size()) - 1, int(rows.size()) - 1}; }
  Box get_rank_box(int rank) const;
  int find_owner(Cell cell) const;
  /// The ranks whose tiles intersect `box`, in ascending order. `box` must lie inside the map.
  std::vector<int> find_owners(Box box) const;
  bool operator==(const Tiling&) const = default;

  /// The first row of each band, which is even, followed by the end of the last band.
  std::vector<int> rows;
  /// For each band, the first column of each tile, followed by the end of the last tile.
  std::vector<std::vector<int>> columns;
};

}  // namespace worldfarm
