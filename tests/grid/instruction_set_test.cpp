#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include "worldfarm/execution/simd.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::test {
namespace {

using testing::ExitedWithCode;
using testing::StrEq;
using testing::ThrowsMessage;

TEST(InstructionSet, ParsesEverySupportedName) {
  EXPECT_EQ(parse_instruction_set("baseline", InstructionSet::avx512), InstructionSet::baseline);
  EXPECT_EQ(parse_instruction_set("avx2", InstructionSet::avx512), InstructionSet::avx2);
  EXPECT_EQ(parse_instruction_set("avx512", InstructionSet::avx512), InstructionSet::avx512);
}

TEST(InstructionSet, RejectsAnUnknownName) {
  EXPECT_THAT(
      [] { parse_instruction_set("avx-2", InstructionSet::avx512); },
      ThrowsMessage<UsageError>(StrEq("WORLDFARM_VECTORS=avx-2 is not a known instruction set; "
                                      "unset it or use one of: baseline, avx2, avx512")));
}

TEST(InstructionSet, RejectsASetThatTheCpuLacks) {
  EXPECT_THAT(
      [] { parse_instruction_set("avx512", InstructionSet::avx2); },
      ThrowsMessage<UsageError>(StrEq("WORLDFARM_VECTORS=avx512 is not supported by this CPU; "
                                      "unset it or use one of: baseline, avx2")));
}

/// The selection is cached, so each case runs in a newly executed process.
class InstructionSetDeathTest : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

/// Runs a parallel SIMD loop, then exits with 0 if `expected` is selected, or 2 on a UsageError.
[[noreturn]] void run_loop_and_exit(const char* variable_value, InstructionSet expected) {
  setenv("WORLDFARM_VECTORS", variable_value, 1);
  set_thread_count(2);
  try {
    for_rows_simd({0, 0, 1000, 1000}, [](int) {});
  } catch (const UsageError& error) {
    std::cerr << error.what();
    std::_Exit(2);
  }
  std::_Exit(get_instruction_set() == expected ? 0 : 1);
}

TEST_F(InstructionSetDeathTest, VariableSelectsTheSet) {
  EXPECT_EXIT(run_loop_and_exit("baseline", InstructionSet::baseline), ExitedWithCode(0), "");
}

TEST_F(InstructionSetDeathTest, EmptyVariableSelectsTheWidestSet) {
  EXPECT_EXIT(run_loop_and_exit("", detect_widest_instruction_set()), ExitedWithCode(0), "");
}

TEST_F(InstructionSetDeathTest, InvalidVariableThrowsBeforeTheParallelRegion) {
  EXPECT_EXIT(run_loop_and_exit("sse9", InstructionSet::baseline), ExitedWithCode(2),
              "WORLDFARM_VECTORS=sse9");
}

}  // namespace
}  // namespace worldfarm::test
