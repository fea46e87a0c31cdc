#!/usr/bin/env bash
# Exceeding the file size limit gives a clear error, and the run remains resumable.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out reference
expect_exit 75 worldfarm run "${small_world[@]}" --stop-after 5 --out a
(
  ulimit -f 16
  expect_exit 1 worldfarm resume a
)
expect_stderr 'File too large'
expect_exit 0 worldfarm resume a
expect_stderr 'round 5'
assert_same_world reference a
