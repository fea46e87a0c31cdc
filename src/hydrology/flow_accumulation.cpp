// Traversals of the flow graph: accumulation in topological order, and basin labels. Both cross one
// tile boundary per halo exchange.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/depression_filling.hpp"

namespace worldfarm::hydrology {

int accumulate_flow(const DomainDecomposition& domain, const Field<std::uint8_t>& flow,
                    Field<std::int64_t>& amount) {
  const Box box = domain.box();
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  // The number of donors that each cell has yet to receive, or `done` once it has been routed.
  constexpr std::uint8_t done = 255;
  Field<std::uint8_t> pending_donors(box);
  for_rows(box, [&](int y) {
    std::uint8_t* count = pending_donors.row(y);
    for (int k = 0; k < neighborhood.neighbor_count; ++k) {
      const std::uint8_t* neighbor_flow = &flow[get_neighbor(neighborhood, {box.x, y}, k)];
      const std::uint8_t reverse_direction = k ^ 1;
#pragma omp simd
      for (int i = 0; i < box.width; ++i) count[i] += neighbor_flow[i] == reverse_direction ? 1 : 0;
    }
  });
  // Routes downstream from `cell`. Returns the last cell if its receiver is outside `bounds`.
  const auto route_downstream = [&](Cell cell, const Box& bounds) -> std::optional<Cell> {
    while (pending_donors[cell] == 0) {
      pending_donors[cell] = done;
      if (flow[cell] == no_flow) break;
      const Cell receiver = get_neighbor(neighborhood, cell, flow[cell]);
      if (!bounds.contains(receiver)) return cell;
      amount[receiver] += amount[cell];
      --pending_donors[receiver];
      cell = receiver;
    }
    return std::nullopt;
  };
  const auto receive_from = [&](Cell donor) {
    const Cell cell = get_neighbor(neighborhood, donor, flow[donor]);
    if (!box.contains(cell)) return;
    amount[cell] += amount[donor];
    --pending_donors[cell];
    route_downstream(cell, box);
  };
  const auto band_outflow_cells =
      collect_from_row_ranges<Cell>(box, [&](RowRange band, std::vector<Cell>& outflow_cells) {
        const Box band_box = band.to_box(box);
        for_cells_serial(band_box, [&](int x, int y) {
          if (const std::optional<Cell> last = route_downstream({x, y}, band_box))
            outflow_cells.push_back(*last);
        });
      });
  std::ranges::for_each(band_outflow_cells, receive_from);

  std::vector<Cell> halo_donors;  // halo cells that drain into this tile
  for_boundary_cells(box, [&](int x, int y) {
    for (int k = 0; k < neighborhood.neighbor_count; ++k) {
      const Cell donor = get_neighbor(neighborhood, {x, y}, k);
      if (!box.contains(donor) && flow[donor] == (k ^ 1)) halo_donors.push_back(donor);
    }
  });
  int sweep_count = 1;
  for (; domain.communicator().allreduce_or(!halo_donors.empty()); ++sweep_count) {
    domain.exchange(amount, pending_donors);
    std::erase_if(halo_donors, [&](Cell donor) {
      if (pending_donors[donor] != done) return false;
      receive_from(donor);
      return true;
    });
  }
  return sweep_count;
}

Field<std::uint16_t> label_basins(const DomainDecomposition& domain,
                                  const Field<std::uint8_t>& flow, const Field<Cover>& cover) {
  const Grid& grid = domain.grid();
  const Box box = domain.box();
  const Neighborhood& neighborhood = grid.neighborhood();
  Field<std::uint16_t> basin(box);
  const auto label_upstream = [&](Cell mouth, std::uint16_t label) {
    thread_local std::vector<Cell> stack;
    for (stack = {mouth}; !stack.empty();) {
      const Cell cell = stack.back();
      stack.pop_back();
      basin[cell] = label;
      for (int k = 0; k < neighborhood.cardinal_count; ++k) {
        const Cell donor = get_neighbor(neighborhood, cell, k);
        if (flow[donor] == (k ^ 1) && box.contains(donor)) stack.push_back(donor);
      }
    }
  };
  // Basins are disjoint, so threads can label theirs concurrently.
  std::vector<Cell> outflow_cells = find_cells(box, [&](int x, int y) {
    if (is_sea(cover(x, y))) return false;
    const Cell receiver =
        flow(x, y) == no_flow ? Cell{x, y} : get_neighbor(neighborhood, {x, y}, flow(x, y));
    if (flow(x, y) != no_flow && !is_sea(cover[receiver])) return !box.contains(receiver);
    label_upstream({x, y}, std::uint16_t(1 + mix_bits(grid.index({x, y})) % 65535));
    return false;
  });
  while (domain.communicator().allreduce_or(!outflow_cells.empty())) {
    domain.exchange(basin);
    std::erase_if(outflow_cells, [&](Cell cell) {
      const std::uint16_t label = basin[get_neighbor(neighborhood, cell, flow[cell])];
      if (label != 0) label_upstream(cell, label);
      return label != 0;
    });
  }
  return basin;
}

}  // namespace worldfarm::hydrology
