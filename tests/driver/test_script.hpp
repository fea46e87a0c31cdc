#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/shell.hpp"

namespace worldfarm::driver {

/// Runs a script of tests/driver/scripts in a new sandbox. The test fails unless the script
/// succeeds, or is skipped if the script calls `skip_test`.
inline void run_test_script(const std::string& name,
                            const std::vector<std::string>& arguments = {}) {
  constexpr int skip_status = 77;
  const test::CommandResult result =
      test::Sandbox().run_script("driver/scripts/" + name, arguments);
  if (result.status == skip_status) GTEST_SKIP() << result.out;
  EXPECT_EQ(result.status, 0) << name << "\n" << result.out << result.err;
}

}  // namespace worldfarm::driver
