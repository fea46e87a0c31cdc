#pragma once

#include <gtest/gtest.h>

#include "worldfarm/execution/threads.hpp"

namespace worldfarm::test {

/// Runs a test with the thread count that is its parameter.
class ThreadCountFixture : public testing::TestWithParam<int> {
  void SetUp() override { set_thread_count(GetParam()); }
  void TearDown() override { set_thread_count(original_thread_count_); }

  int original_thread_count_ = get_thread_count();
};

}  // namespace worldfarm::test
