#include "circumnavigation.hpp"

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/util/disjoint_sets.hpp"

namespace worldfarm::classify {
namespace {

struct SeamCell {
  std::int64_t cell_index;
  std::int64_t component_id;  ///< each cell of column 0 is a component of its own
};

/// Returns the ocean cells of column 0 and of its two adjacent columns. Collective.
std::vector<SeamCell> gather_seam_cells(const World& world, const ConnectedComponents& components) {
  const Grid& grid = world.grid();
  std::vector<SeamCell> local_cells;
  for (const int x : {grid.width - 1, 0, 1}) {
    for_cells_serial(world.domain.box().intersect({x, 0, 1, grid.height}), [&](int, int y) {
      if (world.cover(x, y) != Cover::ocean) return;
      const std::int64_t index = grid.index({x, y});
      local_cells.push_back(
          {index,
           x == 0 ? index : components.local_components()[components.label(x, y)].min_cell_index});
    });
  }
  return world.domain.communicator().all_gather_vector(local_cells);
}

}  // namespace

bool can_circumnavigate(const World& world, const ConnectedComponents& components) {
  const Grid& grid = world.grid();
  if (!grid.wraps_x()) return false;

  // One element per component. The offset between two elements counts eastward seam crossings.
  DisjointSets<int> sets;
  std::unordered_map<std::int64_t, DisjointSets<int>::Index> element_by_component, element_by_cell;
  for (const SeamCell& cell : gather_seam_cells(world, components)) {
    const auto [entry, is_new] = element_by_component.try_emplace(cell.component_id);
    if (is_new) entry->second = sets.add_element();
    element_by_cell[cell.cell_index] = entry->second;
  }

  for (int y = 0; y < grid.height; ++y) {
    const auto seam_entry = element_by_cell.find(grid.index({0, y}));
    if (seam_entry == element_by_cell.end()) continue;
    for (int k = 0; k < grid.neighborhood().neighbor_count; ++k) {
      const std::optional<Cell> neighbor = grid.find_neighbor({0, y}, k);
      if (!neighbor) continue;
      const auto neighbor_entry = element_by_cell.find(grid.index(*neighbor));
      if (neighbor_entry == element_by_cell.end()) continue;
      const int crossing_count = neighbor->x == grid.width - 1 ? 1 : 0;
      // An inconsistent offset closes a cycle that winds around the planet.
      if (!sets.merge_sets(seam_entry->second, neighbor_entry->second, crossing_count)) return true;
    }
  }
  return false;
}

}  // namespace worldfarm::classify
