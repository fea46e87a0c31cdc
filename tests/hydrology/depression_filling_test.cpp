#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/grids.hpp"
#include "support/ranks.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/hydrology/depression_filling.hpp"

namespace worldfarm::test {
namespace {

using namespace hydrology;

/// The serial reference: lowers every cell from infinity until nothing changes.
std::vector<FloodLevel> compute_reference_levels(const Grid& grid, const Field<float>& height) {
  std::vector<FloodLevel> level(grid.cell_count(), unreached);
  for (bool changed = true; changed;) {
    changed = false;
    for (std::int64_t i = 0; i < grid.cell_count(); ++i) {
      const Cell cell = grid.cell(i);
      FloodLevel best = height[cell] < 0 ? encode_flood_level(0) : unreached;
      for (int k = 0; k < grid.neighborhood().cardinal_count; ++k) {
        const auto neighbor = grid.find_neighbor(cell, k);
        if (!neighbor || level[grid.index(*neighbor)] == unreached) continue;
        const FloodLevel neighbor_level = level[grid.index(*neighbor)],
                         ground_level = encode_flood_level(height[cell]);
        best = std::min(best, ground_level > neighbor_level
                                  ? ground_level
                                  : neighbor_level + get_flat_crossing_cost(i));
      }
      changed |= best != std::exchange(level[i], best);
    }
  }
  return level;
}

TEST(DepressionFilling, DistributedResultEqualsASerialReference) {
  run_on_ranks({2, 5, 6}, [](const Communicator& communicator) {
    for (const Grid& grid : make_all_grids({31, 24})) {
      const auto get_height = [&](int x, int y) {
        return float(Random(3, "ground").uniform_int(grid.index({x, y}), 120) - 1);
      };
      const std::vector<FloodLevel> expected =
          compute_reference_levels(grid, make_field(grid.box(), get_height));
      const DomainDecomposition domain(grid, communicator);
      const auto cover = make_field(domain.box(), [&](int x, int y) {
        return get_height(x, y) < 0 ? Cover::ocean : Cover::land;
      });
      const FilledSurface surface = fill_depressions(domain, make_field(domain.box(), get_height),
                                                     cover, {}, Connectivity::cardinal);
      Field<std::int64_t> area(domain.box(), 1);
      accumulate_flow(domain, surface.flow, area);

      const Field<std::uint8_t> flow = domain.fetch(surface.flow, grid.box());
      Field<std::int64_t> traced(grid.box());
      for (std::int64_t i = 0; i < grid.cell_count(); ++i) {
        Cell cell = grid.cell(i);
        for (++traced[cell]; flow[cell] != no_flow;)
          ++traced[cell = grid.find_neighbor(cell, flow[cell]).value()];
        EXPECT_LT(get_height(cell.x, cell.y), 0);
      }
      for_cells_serial(domain.box(), [&](int x, int y) {
        EXPECT_EQ(surface.level(x, y), expected[grid.index({x, y})]);
        EXPECT_EQ(area(x, y), traced(x, y));
      });
    }
  });
}

}  // namespace
}  // namespace worldfarm::test
