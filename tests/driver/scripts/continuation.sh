#!/usr/bin/env bash
# Continuing a finished world equals a single run of the total number of rounds.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

for base in 48x32 24x16; do
  expect_exit 0 worldfarm run "${small_world[@]}" --base "$base" --rounds 21 --out "parent-$base"
  expect_exit 0 mpirun -n 2 worldfarm resume "parent-$base" --rounds 50 --out "continued-$base"
  expect_exit 0 worldfarm run "${small_world[@]}" --base "$base" --rounds 50 --out "reference-$base"
  assert_same_world "reference-$base" "continued-$base"
done

expect_exit 75 worldfarm resume parent-48x32 --rounds 50 --stop-after 0 --out stopped
assert_info stopped round 21
expect_exit 2 worldfarm resume parent-48x32 --rounds 10 --out shorter
expect_stderr total
