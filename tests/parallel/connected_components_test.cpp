#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "support/grids.hpp"
#include "support/ranks.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/connected_components.hpp"

namespace worldfarm::test {
namespace {

TEST(ConnectedComponents, MatchASerialFloodFill) {
  run_on_ranks({6}, [](const Communicator& communicator) {
    for (const Grid& grid : make_all_grids({23, 18})) {
      const auto get_kind = [&](int x, int y) {
        return std::uint8_t(Random(2, "kind").uniform_int(grid.index({x, y}), 3));
      };
      const DomainDecomposition domain(grid, communicator);
      for (const Connectivity connectivity : {Connectivity::cardinal, Connectivity::full}) {
        const int neighbor_count = connectivity == Connectivity::cardinal
                                       ? grid.neighborhood().cardinal_count
                                       : grid.neighborhood().neighbor_count;
        const ConnectedComponents components(domain, make_field(domain.box(), get_kind),
                                             connectivity);
        std::vector<std::int64_t> cell_counts(components.local_components().size());
        for_cells_serial(domain.box(), [&](int x, int y) {
          if (get_kind(x, y) == 0) return;
          std::vector<std::int64_t> flooded{grid.index({x, y})};
          for (std::size_t i = 0; i < flooded.size(); ++i) {
            for (int k = 0; k < neighbor_count; ++k) {
              const auto neighbor = grid.find_neighbor(grid.cell(flooded[i]), k);
              if (neighbor && get_kind(neighbor->x, neighbor->y) == get_kind(x, y) &&
                  std::ranges::count(flooded, grid.index(*neighbor)) == 0) {
                flooded.push_back(grid.index(*neighbor));
              }
            }
          }
          EXPECT_EQ(components.local_components()[components.label(x, y)].min_cell_index,
                    std::ranges::min(flooded));
          EXPECT_EQ(components.local_components()[components.label(x, y)].cell_count,
                    std::ssize(flooded));
          ++cell_counts[components.label(x, y)];
        });
        components.allreduce_sum(cell_counts);
        for (std::size_t i = 0; i < cell_counts.size(); ++i)
          EXPECT_EQ(cell_counts[i], components.local_components()[i].cell_count);
      }
    }
  });
}

}  // namespace
}  // namespace worldfarm::test
