#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

#include "support/grids.hpp"
#include "support/ranks.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/quantile.hpp"

namespace worldfarm::test {
namespace {

TEST(Quantiles, SelectTheExactFractionEvenWithTies) {
  run_on_ranks({3}, [](const Communicator& communicator) {
    const DomainDecomposition domain({80, 50}, communicator);
    for (const int distinct_count : {1, 7, 1'000'000}) {
      const auto values = make_field(domain.box(), [&](int x, int y) {
        return x % 2 == 0 ? NAN
                          : float(Random(1, "values").uniform_int(y * 80 + x, distinct_count)) - 3;
      });
      for (const double fraction : {0.0, 0.01, 0.33, 0.999, 1.0}) {
        const QuantileThreshold threshold = compute_quantile(domain, values, fraction);
        std::int64_t below_count = 0;
        for_cells_serial(domain.box(), [&](int x, int y) {
          below_count += threshold.is_below(values(x, y), y * 80 + x);
        });
        EXPECT_EQ(communicator.allreduce_sum(below_count), std::llround(fraction * 2000));
      }
    }
  });
}

}  // namespace
}  // namespace worldfarm::test
