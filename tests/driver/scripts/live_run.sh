#!/usr/bin/env bash
# A live run answers `info`, and holds the directory's lock until it exits.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

worldfarm run "${long_run[@]}" --out a 2>/dev/null &
job=$!
wait_until test -e a/checkpoint/live.png
assert_info a running true
worldfarm info a | jq -e '.round > 0 and (.seconds_left | type) == "number"'
expect_exit 1 worldfarm resume a
expect_stderr 'in use'
expect_exit 1 worldfarm run "${small_world[@]}" --force --out a
expect_stderr 'in use'

kill -KILL "$job"
expect_exit 137 wait "$job"
assert_info a running false
expect_exit 75 worldfarm resume a --stop-after 1
expect_stderr 'Resuming from the checkpoint'
