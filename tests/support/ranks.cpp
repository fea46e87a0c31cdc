#include "support/ranks.hpp"

#include <gtest/gtest.h>
#include <format>

#include "support/shell.hpp"

namespace worldfarm::test {

void run_on_ranks(std::initializer_list<int> rank_counts,
                  const std::function<void(const Communicator&)>& check) {
  const MpiEnvironment mpi;
  check(mpi.communicator());
  if (mpi.communicator().size() > 1) return;
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  for (const int rank_count : rank_counts) {
    const CommandResult result =
        Sandbox().run(std::format("mpirun -n {} '{}' --gtest_filter={}.{}", rank_count,
                                  std::filesystem::read_symlink("/proc/self/exe").string(),
                                  test.test_suite_name(), test.name()));
    EXPECT_EQ(result.status, 0) << rank_count << " ranks:\n"
                                << result.out.substr(0, 3000) << result.err;
  }
}

}  // namespace worldfarm::test
