#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/grids.hpp"
#include "support/ranks.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/domain_decomposition.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

std::int64_t get_wrapped_index(const Grid& grid, int x, int y) {
  return grid.index({grid.wraps_x() ? modulo(x, grid.width) : std::clamp(x, 0, grid.width - 1),
                     grid.wraps_y() ? modulo(y, grid.height) : std::clamp(y, 0, grid.height - 1)});
}

/// A random tiling, in which the column boundaries differ between bands.
DomainDecomposition make_uneven_domain(const Grid& grid, const Communicator& communicator,
                                       int seed) {
  Tiling tiling = Tiling::make_uniform(grid, communicator.size());
  const Random random(seed, "cuts");
  int draw_index = 0;
  const auto randomize_boundaries = [&](std::vector<int>& boundaries, int unit) {
    for (std::size_t i = 1; i + 1 < boundaries.size(); ++i)
      boundaries[i] =
          boundaries[i - 1] +
          unit * (1 + random.uniform_int(draw_index++,
                                         (boundaries[i + 1] - boundaries[i - 1]) / unit - 1));
  };
  randomize_boundaries(tiling.rows, 2);
  for (std::vector<int>& boundaries : tiling.columns) randomize_boundaries(boundaries, 1);
  return {grid, communicator, tiling};
}

auto make_index_field(const DomainDecomposition& domain) {
  return make_field(domain.box(), [&](int x, int y) { return domain.grid().index({x, y}); });
}

TEST(DomainDecomposition, HaloExchangeAndFetchReturnTheExpectedCells) {
  run_on_ranks({4, 7, 9}, [](const Communicator& communicator) {
    for (const Size size : {Size{19, 16}, Size{301, 16}}) {
      for (const Grid& grid : make_all_grids(size)) {
        for (const DomainDecomposition& domain :
             {DomainDecomposition(grid, communicator), make_uneven_domain(grid, communicator, 1)}) {
          EXPECT_EQ(communicator.allreduce_sum(domain.box().cell_count()), grid.cell_count());
          auto index = make_index_field(domain);
          auto fixed_boundary = Field<std::uint8_t>::with_fixed_boundary(domain.box(), 9);
          for_cells(domain.box(), [&](int x, int y) { fixed_boundary(x, y) = 1; });
          domain.exchange(fixed_boundary, index);
          const auto fetched = domain.fetch(index, {-25 + communicator.rank(), -3, 50, 30});
          const Box halo_box = domain.box().expand(1, grid.neighborhood().row_radius());
          for_cells_serial(halo_box, [&](int x, int y) {
            EXPECT_EQ(index(x, y), get_wrapped_index(grid, x, y));
            EXPECT_EQ(fixed_boundary(x, y), grid.wrap_cell({x, y}) ? 1 : 9);
          });
          for_cells_serial(fetched.box(), [&](int x, int y) {
            EXPECT_EQ(fetched(x, y), get_wrapped_index(grid, x, y));
          });
        }
      }
    }
  });
}

TEST(DomainDecomposition, RedistributeAppliesAPeriodicShift) {
  run_on_ranks({6}, [](const Communicator& communicator) {
    const Grid grid{301, 16, Topology::hex, Wrap::xy};
    for (int seed = 0; seed < 10; ++seed) {
      const DomainDecomposition source = make_uneven_domain(grid, communicator, seed),
                                target = make_uneven_domain(grid, communicator, seed + 1);
      const Cell origin{seed * 31, seed % 8 * 2};
      const auto redistributed = source.redistribute(make_index_field(source), target, origin);
      for_cells_serial(target.box(), [&](int x, int y) {
        EXPECT_EQ(redistributed(x, y), get_wrapped_index(grid, x + origin.x, y + origin.y));
      });
    }
  });
}

TEST(DomainDecomposition, TooManyRanksAreRejectedWithAUsableCount) {
  try {
    compute_tile_layout({16, 16}, 67);
    FAIL();
  } catch (const UsageError& error) {
    EXPECT_NE(std::string(error.what()).find("use 64 ranks"), std::string::npos) << error.what();
  }
}

}  // namespace
}  // namespace worldfarm::test
