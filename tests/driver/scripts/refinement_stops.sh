#!/usr/bin/env bash
# A refinement that stops after every round equals a single run with the same base.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out small
expect_exit 0 worldfarm run --seed 5 --map.pixels 128 --base 48x32 --size 288x192 --out reference
expect_exit 75 mpirun -n 3 worldfarm refine small --size 288x192 --stop-after 1 --out large
rm -r small
for ((job = 0; ; ++job)); do
  launcher=()
  if ((job % 6 == 5)); then launcher=(mpirun -n $((2 + job % 4))); fi
  if "${launcher[@]}" worldfarm resume large --stop-after 1 2>stderr.txt; then break; fi
  expect_stderr 'Resuming from the checkpoint'
  expect_stderr 'Stopped after'
done
assert_same_world reference large
