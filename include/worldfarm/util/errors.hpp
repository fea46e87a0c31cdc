#pragma once

#include <stdexcept>

namespace worldfarm {

/// Bad usage, settings or input (exit status 2). Any other exception is a failure (status 1).
/// A message names the object, the value and the remedy.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace worldfarm
