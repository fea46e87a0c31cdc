#include "worldfarm/grid/sweep.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "grid/thread_count_fixture.hpp"

namespace worldfarm::test {
namespace {

class FindCells : public ThreadCountFixture {};
INSTANTIATE_TEST_SUITE_P(Threads, FindCells, testing::Values(1, 2, 5),
                         testing::PrintToStringParamName());

TEST_P(FindCells, ReturnsEachMatchOnceInRowMajorOrder) {
  const Box box{-3, 10, 91, 777};
  const auto is_match = [](int x, int y) { return (x + y) % 7 == 0; };
  std::vector<Cell> expected;
  for_cells_serial(box, [&](int x, int y) {
    if (is_match(x, y)) expected.push_back({x, y});
  });
  EXPECT_EQ(find_cells(box, is_match), expected);
}

class WorkStealing : public ThreadCountFixture {};
INSTANTIATE_TEST_SUITE_P(Threads, WorkStealing, testing::Values(2),
                         testing::PrintToStringParamName());

TEST_P(WorkStealing, IdleThreadProcessesTheRowsOfABlockedThread) {
  const Box box{0, 0, 100, 1000};
  constexpr int expected_row_count = 700;  // more than the 500 that one thread owns
  std::atomic<int> completed_row_count = 0;
  int completed_while_blocked = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  for_rows(box, [&](int y) {
    if (y == 0) {
      while (completed_row_count < expected_row_count &&
             std::chrono::steady_clock::now() < deadline)
        std::this_thread::yield();
      completed_while_blocked = completed_row_count;
    }
    ++completed_row_count;
  });
  EXPECT_GE(completed_while_blocked, expected_row_count);
  EXPECT_EQ(completed_row_count, box.height);
}

}  // namespace
}  // namespace worldfarm::test
