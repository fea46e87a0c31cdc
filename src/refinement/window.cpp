#include "worldfarm/refinement/window.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "worldfarm/grid/exact_math.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"

namespace worldfarm::refinement {

std::vector<RiverCrossing> find_river_crossings(const World& planet, Box window) {
  const Grid& grid = planet.grid();
  const Neighborhood& neighborhood = grid.neighborhood();
  const Box local_box{0, 0, window.width, window.height};
  std::vector<RiverCrossing> crossings;
  const auto add_crossing = [&](Cell cell, float inflow_m3_per_s) {
    crossings.push_back({float(cell.x), float(cell.y), inflow_m3_per_s});
  };
  // Visits the planet's cell at `relative_cell` if this rank owns it and it has a receiver.
  const auto visit_if_owned = [&](Cell relative_cell, const auto& visit) {
    const auto cell = grid.wrap_cell({window.x + relative_cell.x, window.y + relative_cell.y});
    if (cell && planet.domain.box().contains(*cell) && planet.flow[*cell] != no_flow) visit(*cell);
  };
  for_boundary_cells(local_box, [&](int x, int y) {
    for (int k = 0; k < neighborhood.cardinal_count; ++k) {
      const Cell neighbor = get_neighbor(neighborhood, {x, y}, k);
      if (local_box.contains(neighbor)) continue;
      visit_if_owned({x, y}, [&](Cell cell) {
        if (planet.flow[cell] == k) add_crossing({x, y}, -1);
      });
      visit_if_owned(neighbor, [&](Cell cell) {
        if (planet.flow[cell] == (k ^ 1)) add_crossing({x, y}, planet.discharge[cell]);
      });
    }
  });
  crossings = planet.domain.communicator().all_gather_vector(crossings);
  std::ranges::sort(crossings, {}, [](const RiverCrossing& crossing) {
    return std::tuple(crossing.y, crossing.x, crossing.inflow_m3_per_s);
  });
  return crossings;
}

void apply_river_crossings(const DomainDecomposition& domain, const Field<float>& height,
                           Box window, std::span<const RiverCrossing> crossings,
                           hydrology::DrainageParams& params) {
  const Grid& grid = domain.grid();
  // Visits this rank's edge cells of the fine grid that cover the crossing's coarse cell.
  const auto for_edge_cells = [&](const RiverCrossing& crossing, const auto& visit) {
    const auto get_fine_range = [](float coarse_index, int coarse_size, int fine_size) {
      const int first = int(std::int64_t(coarse_index) * fine_size / coarse_size);
      return std::pair(first,
                       int((std::int64_t(coarse_index) + 1) * fine_size / coarse_size) - first);
    };
    auto [x, width] = get_fine_range(crossing.x, window.width, grid.width);
    auto [y, row_count] = get_fine_range(crossing.y, window.height, grid.height);
    // On iso grids, a cardinal step can cross the edge from the second row.
    if (int(crossing.x) != 0 && int(crossing.x) != window.width - 1) {
      y = 2 * crossing.y < float(window.height) ? 0 : grid.height - row_count;
    }
    for_cells_serial(Box{x, y, width, row_count}.intersect(domain.box()), [&](int i, int j) {
      if (!grid.box().expand(-1, -1).contains({i, j})) visit(Cell{i, j});
    });
  };
  // A river enters at the lowest of these cells. The sort key is the height in decimeters, then the
  // cell index, negated for the maximum reduction.
  constexpr int index_bits = 41;
  std::vector<std::int64_t> lowest_keys(crossings.size(), INT64_MIN);
  for (std::size_t index = 0; index < crossings.size(); ++index) {
    for_edge_cells(crossings[index], [&](Cell cell) {
      if (crossings[index].inflow_m3_per_s < 0 && height[cell] >= 0)
        params.outlets.push_back({cell, height[cell]});
      const auto height_dm = std::int64_t(10 * exact::max(height[cell], 0));
      lowest_keys[index] =
          std::max(lowest_keys[index], -(height_dm << index_bits | grid.index(cell)));
    });
  }
  domain.communicator().allreduce_max(lowest_keys);
  for (std::size_t index = 0; index < crossings.size(); ++index) {
    if (crossings[index].inflow_m3_per_s <= 0 || lowest_keys[index] == INT64_MIN) continue;
    params.inflows.push_back({grid.cell(-lowest_keys[index] % (std::int64_t{1} << index_bits)),
                              crossings[index].inflow_m3_per_s});
  }
  params.has_open_boundary = true;
}

}  // namespace worldfarm::refinement
