// A world is independent of the rank count, the thread count, the instruction set and any stops.
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "test_script.hpp"
#include "worldfarm/execution/simd.hpp"
#include "worldfarm/grid/grid.hpp"

namespace worldfarm::driver {
namespace {

/// Cycles through the instruction sets that this machine supports, so that none is tested in name
/// only.
std::string select_instruction_set(int index) {
  const int supported_count = std::to_underlying(get_instruction_set()) + 1;
  return std::string(get_instruction_set_name(InstructionSet(index % supported_count)));
}

/// The parameter enumerates the twelve combinations of topology and wrap.
class Reproducibility : public testing::TestWithParam<int> {};

TEST_P(Reproducibility, WorldIsIndependentOfRanksThreadsInstructionSetAndStops) {
  const int index = GetParam();
  const int topology_index = index / 3, wrap_index = index % 3;
  const int first_rank_count = 2 + (index + index / 6) % 6;
  const int second_rank_count = 2 + (index + index / 6 + 3) % 6;
  const int thread_count = 2 + index % 2;
  run_test_script(
      "reproducibility.sh",
      {std::to_string(index), std::string(topology_names[topology_index]),
       std::string(wrap_names[wrap_index]), select_instruction_set(index + topology_index),
       select_instruction_set(index + topology_index + 1), std::to_string(first_rank_count),
       std::to_string(second_rank_count), std::to_string(thread_count)});
}

INSTANTIATE_TEST_SUITE_P(TopologiesAndWraps, Reproducibility, testing::Range(0, 12));

}  // namespace
}  // namespace worldfarm::driver
