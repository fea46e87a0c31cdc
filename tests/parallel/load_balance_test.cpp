#include <gtest/gtest.h>

#include <cstdint>

#include "support/ranks.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/load_balance.hpp"

namespace worldfarm::test {
namespace {

TEST(LoadBalance, BalancesAnExpensiveCornerAndThenIsStable) {
  run_on_ranks({6}, [](const Communicator& communicator) {
    if (communicator.size() == 1) return;  // the serial reference pass has nothing to balance
    const auto get_cost = [](int x, int y, int count) {
      return x < 1024 && y < 70 ? 3 * count : count;
    };
    const auto compute_imbalance = [&](const DomainDecomposition& domain) {
      std::int64_t local_cost = 0;
      for_cells_serial(domain.box(), [&](int x, int y) { local_cost += get_cost(x, y, 1); });
      return double(communicator.allreduce_max(local_cost) * communicator.size()) /
             double(communicator.allreduce_sum(local_cost));
    };
    const DomainDecomposition uniform({3001, 201}, communicator);
    EXPECT_GT(compute_imbalance(uniform), 1.5);
    const DomainDecomposition balanced =
        compute_rebalance(uniform, get_cost, 0.02).value_or(uniform);
    EXPECT_LT(compute_imbalance(balanced), 1.05);
    EXPECT_EQ(communicator.allreduce_sum(balanced.box().cell_count()), uniform.grid().cell_count());
    EXPECT_EQ(balanced.box().y % 2, 0);
    EXPECT_FALSE(compute_rebalance(balanced, get_cost, 0.02));
  });
}

}  // namespace
}  // namespace worldfarm::test
