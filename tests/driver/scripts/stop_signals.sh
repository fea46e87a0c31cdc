#!/usr/bin/env bash
# USR1, TERM and INT each stop a run cleanly, even if only one rank receives the signal.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

set -m # Without job control, a background job ignores INT.
for signal in USR1 TERM INT; do
  worldfarm run "${long_run[@]}" --out "$signal" 2>job.txt &
  job=$!
  wait_until test -e "$signal/checkpoint/status"
  kill "-$signal" "$job"
  expect_exit 75 wait "$job"
  ls "$signal"/checkpoint/*-synced
done

mpirun -n 3 worldfarm resume USR1 2>job.txt &
job=$!
wait_until test -e USR1/checkpoint/live.png
kill -USR1 "$(pgrep -n -P "$job")"
expect_exit 75 wait "$job"
assert_equal "$(grep -c 'worldfarm resume USR1' job.txt)" 1
