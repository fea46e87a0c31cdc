#include "worldfarm/stencil/executor.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <functional>

#include "grid/thread_count_fixture.hpp"
#include "support/grids.hpp"
#include "worldfarm/grid/neighbors.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::test {
namespace {

struct Scalar {
  float value;
};

class Executor : public ThreadCountFixture {};
INSTANTIATE_TEST_SUITE_P(Threads, Executor, testing::Values(1, 2, 5),
                         testing::PrintToStringParamName());

TEST_P(Executor, InPlaceUpdateReadsOnlyOldValues) {
  const auto sum_neighborhood = [](const auto& cell) {
    float sum = cell.center().value;
    for (int k = 0; k < cell.neighbor_count; ++k) sum += cell.neighbor(k).value;
    return Scalar{sum};
  };
  for (const Size size : {Size{60, 700}, Size{7000, 4}}) {
    for (const Grid& grid : make_all_grids(size)) {
      Field<float> field(grid.box());
      for_cells_serial(grid.box().expand(halo_width, halo_width), [&](int x, int y) {
        field(x, y) =
            float(Random(1, "old").derive_stream(y + halo_width).uniform_int(x + halo_width, 1000));
      });
      const Field<float> old_field = field.clone();

      stencil::update_in_place<Scalar>(
          grid, std::array<const UntypedField*, 1>{&field},
          [&](const auto& row) { row.load(&Scalar::value, std::identity{}, field); },
          [&](auto& row) {
            row.run(stencil::NoLocalValues{}, sum_neighborhood)
                .store(&Scalar::value, std::identity{}, field);
          });

      const Neighborhood& neighborhood = grid.neighborhood();
      const auto mismatches = find_cells(grid.box(), [&](int x, int y) {
        float expected = old_field(x, y);
        for (int k = 0; k < neighborhood.neighbor_count; ++k)
          expected += old_field[get_neighbor(neighborhood, {x, y}, k)];
        return field(x, y) != expected;
      });
      EXPECT_EQ(mismatches.size(), 0U);
    }
  }
}

TEST(FastPath, RunsOnlyForVectorsWhoseCellsAllQualify) {
  struct KernelId {
    std::int32_t is_fast;
  };
  constexpr int slow_column = 20;
  const Grid grid{50, 2};
  const Field<float> input = make_field(grid.box(), [](int x, int) { return float(x); });
  Field<std::uint8_t> used_fast_path(grid.box());
  stencil::update_in_place<Scalar>(
      grid, std::array<const UntypedField*, 2>{&input, &used_fast_path},
      [&](const auto& row) { row.load(&Scalar::value, std::identity{}, input); },
      [&](auto& row) {
        const auto results =
            row.run_with_fast_path([](int i) { return i; }, [](const auto&) { return KernelId{0}; },
                                   [](const auto& cell) { return cell.local != slow_column; },
                                   [](const auto&) { return KernelId{1}; });
        results.store(
            &KernelId::is_fast, [](std::int32_t flag) { return std::uint8_t(flag); },
            used_fast_path);
      });
  for (int x = 0; x < grid.width; ++x)
    EXPECT_EQ(used_fast_path(x, 1) != 0,
              x / stencil::simd_width != slow_column / stencil::simd_width)
        << x;
}

}  // namespace
}  // namespace worldfarm::test
