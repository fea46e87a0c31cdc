// The connected depressions of a relief, with height statistics for each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "worldfarm/parallel/connected_components.hpp"

namespace worldfarm::hydrology {

/// The cells where `mask` is nonzero, in row-major order.
std::vector<Cell> list_masked_cells(const Field<std::uint8_t>& mask);

/// Per-depression vectors are indexed like `components.local_components()`.
struct Depressions {
  /// Labels the cardinally connected cells of `mask`. `ground` must outlive this object.
  /// Collective.
  Depressions(const DomainDecomposition& domain, const Field<std::uint8_t>& mask,
              const Field<float>& ground);

  std::size_t count() const { return components.local_components().size(); }
  int get_label(Cell cell) const { return components.label(cell.x, cell.y); }
  /// For each depression i, the height below which `fractions[i]` of its cells lie, by bisection.
  /// Collective.
  std::vector<float> compute_height_quantiles(const std::vector<float>& fractions) const;

  const Field<float>& height;
  ConnectedComponents components;
  std::vector<Cell> cells;  ///< those in this tile, in row-major order
  std::vector<float> floor_m, rim_m;
  std::vector<std::int64_t> lowest_cell_index;  ///< global
};

}  // namespace worldfarm::hydrology
