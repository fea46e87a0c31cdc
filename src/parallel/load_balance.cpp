// Two-level partitioning by prefix sums: first into row bands, then each band into tiles.
#include "worldfarm/parallel/load_balance.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "worldfarm/grid/sweep.hpp"

namespace worldfarm {
namespace {

/// Tile boundaries lie between blocks: on even rows, and at multiples of the SIMD row padding.
constexpr Size block_size{row_padding, 2};
/// With fewer blocks along a tile's side, moving a boundary by one block is too coarse to help.
constexpr int min_blocks_per_side = 4;

using Costs = std::vector<std::int64_t>;

int count_blocks(int length, int unit) { return (length + unit - 1) / unit; }

struct CostPartition {
  std::vector<int> boundaries;
  std::int64_t max_cost = 0;
};

/// Splits `length` cells into `part_count` parts of similar cost. `costs` has one entry per `unit`
/// cells.
CostPartition partition_by_cost(std::span<const std::int64_t> costs, int part_count, int unit,
                                int length) {
  Costs prefix_sums(costs.size() + 1);
  std::inclusive_scan(costs.begin(), costs.end(), prefix_sums.begin() + 1);
  CostPartition partition{{0}};
  for (int part = 1, begin = 0; part <= part_count; ++part) {
    const std::int64_t target =
        prefix_sums[begin] + (prefix_sums.back() - prefix_sums[begin]) / (part_count - part + 1);
    int end = int(std::ranges::lower_bound(prefix_sums, target) - prefix_sums.begin());
    if (end > 0 && target - prefix_sums[end - 1] < prefix_sums[end] - target) --end;
    // The last block may be partial, so the last part also keeps one full block.
    end = part == part_count ? int(costs.size())
                             : std::clamp(end, begin + 1, length / unit - (part_count - part));
    partition.boundaries.push_back(std::min(end * unit, length));
    partition.max_cost = std::max(partition.max_cost, prefix_sums[end] - prefix_sums[begin]);
    begin = end;
  }
  return partition;
}

}  // namespace

std::optional<DomainDecomposition> compute_rebalance(const DomainDecomposition& domain,
                                                     const SegmentCost& get_cost, double min_gain) {
  const Grid& grid = domain.grid();
  const Communicator& communicator = domain.communicator();
  const Size layout = domain.tiling().layout();
  if (communicator.size() == 1 ||
      grid.width / layout.width < min_blocks_per_side * block_size.width ||
      grid.height / layout.height < min_blocks_per_side * block_size.height) {
    return std::nullopt;
  }
  // The cost of a block is sampled on its first row.
  const Box box = domain.box();
  const Box blocks{box.x / block_size.width, box.y / block_size.height,
                   count_blocks(box.right(), block_size.width) - box.x / block_size.width,
                   count_blocks(box.height, block_size.height)};
  Field<int> costs(blocks);
  for_cells(blocks, [&](int i, int j) {
    const Box segment =
        box.intersect({i * block_size.width, j * block_size.height, block_size.width, 1});
    costs(i, j) = get_cost(segment.x, segment.y, segment.width);
  });

  Costs row_costs(count_blocks(grid.height, block_size.height));
  for_cells_serial(blocks, [&](int i, int j) { row_costs[j] += costs(i, j); });
  const std::int64_t current_max_cost =
      communicator.allreduce_max(std::reduce(row_costs.begin(), row_costs.end()));
  communicator.allreduce_sum(row_costs);
  Tiling tiling{
      partition_by_cost(row_costs, layout.height, block_size.height, grid.height).boundaries, {}};

  const std::size_t block_column_count = count_blocks(grid.width, block_size.width);
  Costs column_costs(layout.height * block_column_count);
  std::size_t band = 0;
  for_cells_serial(blocks, [&](int i, int j) {
    while (j * block_size.height >= tiling.rows[band + 1]) ++band;
    column_costs[band * block_column_count + i] += costs(i, j);
  });
  communicator.allreduce_sum(column_costs);
  std::int64_t max_cost = 0;
  for (std::size_t first = 0; first < column_costs.size(); first += block_column_count) {
    CostPartition partition = partition_by_cost({&column_costs[first], block_column_count},
                                                layout.width, block_size.width, grid.width);
    tiling.columns.push_back(std::move(partition.boundaries));
    max_cost = std::max(max_cost, partition.max_cost);
  }
  if (double(max_cost) > (1 - min_gain) * double(current_max_cost)) return std::nullopt;
  return DomainDecomposition(grid, communicator, std::move(tiling));
}

}  // namespace worldfarm
