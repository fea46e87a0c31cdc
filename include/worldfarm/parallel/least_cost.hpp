// Distributed multi-source shortest paths. Each thread runs Dijkstra's algorithm on its row band of
// the tile, halos are exchanged, and this repeats until no cost changes. Costs never decrease along
// a path, so the fixed point is unique and independent of the tiling.
#pragma once

#include <algorithm>
#include <atomic>
#include <queue>
#include <utility>
#include <vector>

#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"

namespace worldfarm {

/// Returns the cells that have a neighbor of higher cost, from which propagation starts.
template <class Cost>
std::vector<Cell> find_frontier(const Field<Cost>& cost, Box box, const Neighborhood& neighborhood,
                                int neighbor_count) {
  std::vector<Cell> cells;
  std::vector<Cost> max_cost_row(box.width);
  for (int y = box.y; y < box.bottom(); ++y) {
    const Cost* own_costs = cost.row(y);
    Cost* max_costs = max_cost_row.data();
    std::copy_n(own_costs, box.width, max_costs);
    dispatch_simd([&] {
      for (int k = 0; k < neighbor_count; ++k) {
        const Cost* neighbor_costs = &cost[get_neighbor(neighborhood, {box.x, y}, k)];
#pragma omp simd
        for (int i = 0; i < box.width; ++i)
          max_costs[i] = neighbor_costs[i] > max_costs[i] ? neighbor_costs[i] : max_costs[i];
      }
    });
    for (int i = 0; i < box.width; ++i) {
      if (max_costs[i] > own_costs[i]) cells.push_back({box.x + i, y});
    }
  }
  return cells;
}

namespace detail {

template <class Cost>
struct QueueEntry {
  Cost cost;
  Cell cell;
  bool operator<(const QueueEntry& other) const { return cost > other.cost; }
};

/// The initial work list of one sweep over a band.
template <class Cost>
struct Seeds {
  std::vector<Cell> finalized;
  std::vector<QueueEntry<Cost>> boundary_entries;
};

template <class Cost>
Seeds<Cost> find_seeds(const Field<Cost>& cost, Box box, bool is_first_sweep,
                       const Neighborhood& neighborhood, Cost unreached, int neighbor_count) {
  Seeds<Cost> seeds;
  if (box.empty()) return seeds;
  if (is_first_sweep) seeds.finalized = find_frontier(cost, box, neighborhood, neighbor_count);
  for_boundary_cells(box, [&](int x, int y) {
    Cost min_cost = unreached;
    for (int k = 0; k < neighbor_count; ++k) {
      const Cell neighbor = get_neighbor(neighborhood, {x, y}, k);
      if (!box.contains(neighbor)) min_cost = std::min(min_cost, cost[neighbor]);
    }
    if (min_cost < cost(x, y)) seeds.boundary_entries.push_back({min_cost, {x, y}});
  });
  return seeds;
}

/// One Dijkstra sweep over a band, reading no cost outside it. Returns whether any cost decreased.
template <class Cost, class GetEntryCost, class GetLowerBound>
[[gnu::flatten]] bool relax_band(Field<Cost>& cost, Box box, Seeds<Cost> seeds,
                                 const Neighborhood& neighborhood, int neighbor_count,
                                 const GetEntryCost& get_entry_cost,
                                 const GetLowerBound& get_lower_bound) {
  std::priority_queue<QueueEntry<Cost>> queue;
  std::vector<Cell> finalized = std::move(seeds.finalized), deferred;
  bool changed = false;

  // Returns false if the update is deferred: a tentative cost is not queued while finalized cells
  // remain, since one of them will probably yield a lower cost.
  const auto relax_cell = [&](Cell cell, Cost source_cost, bool can_queue) {
    if (cost[cell] <= source_cost) return true;
    const Cost candidate = get_entry_cost(source_cost, cell);
    if (cost[cell] <= candidate) return true;
    const bool is_final = candidate == get_lower_bound(cell);
    if (!is_final && !can_queue) return false;
    cost[cell] = candidate;
    changed = true;
    is_final ? finalized.push_back(cell) : queue.push({candidate, cell});
    return true;
  };
  const auto relax_neighbors = [&](Cell cell, bool can_queue) {
    bool is_complete = true;
    for (int k = 0; k < neighbor_count; ++k) {
      const Cell neighbor = get_neighbor(neighborhood, cell, k);
      if (box.contains(neighbor)) is_complete &= relax_cell(neighbor, cost[cell], can_queue);
    }
    if (!is_complete) deferred.push_back(cell);
  };

  for (const QueueEntry<Cost>& entry : seeds.boundary_entries)
    relax_cell(entry.cell, entry.cost, true);
  while (!finalized.empty() || !deferred.empty() || !queue.empty()) {
    std::vector<Cell>& stack = finalized.empty() ? deferred : finalized;
    if (!stack.empty()) {
      const Cell cell = stack.back();
      stack.pop_back();
      relax_neighbors(cell, &stack == &deferred);
    } else {
      const QueueEntry<Cost> entry = queue.top();
      queue.pop();
      if (entry.cost == cost[entry.cell]) relax_neighbors(entry.cell, true);
    }
  }
  return changed;
}

}  // namespace detail

/// Lowers each cell of `cost` to the minimum of `get_entry_cost(neighbor's cost, cell)` over its
/// first `neighbor_count` neighbors. `cost` must have the fixed boundary value `unreached`.
/// `get_lower_bound(cell)` bounds the cell's cost: a cell that attains it is final and bypasses the
/// priority queue. Returns the sweep count. Collective.
template <class Cost, class GetEntryCost, class GetLowerBound>
int propagate_least_cost(const DomainDecomposition& domain, Field<Cost>& cost, Cost unreached,
                         int neighbor_count, const GetEntryCost& get_entry_cost,
                         const GetLowerBound& get_lower_bound) {
  const Neighborhood& neighborhood = domain.grid().neighborhood();
  const RowPartition bands(domain.box(), false);
  std::vector<detail::Seeds<Cost>> seeds(bands.range_count());
  for (int sweep_count = 1;; ++sweep_count) {
    domain.exchange(cost);
    std::atomic<bool> changed = false;
    bands.run_parallel(
        [&](int i) {
          seeds[i] = detail::find_seeds(cost, bands[i].to_box(domain.box()), sweep_count == 1,
                                        neighborhood, unreached, neighbor_count);
        },
        [&](int i) {
          if (detail::relax_band(cost, bands[i].to_box(domain.box()), std::move(seeds[i]),
                                 neighborhood, neighbor_count, get_entry_cost, get_lower_bound))
            changed = true;
        });
    if (!domain.communicator().allreduce_or(changed)) return sweep_count;
  }
}

}  // namespace worldfarm
