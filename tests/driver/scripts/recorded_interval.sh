#!/usr/bin/env bash
# An unfinished run's checkpoint.every holds until a later job sets another.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 75 worldfarm run "${small_world[@]}" --checkpoint.every 5min --stop-after 2 --out a
expect_exit 75 mpirun -n 2 worldfarm resume a --stop-after 2
expect_stderr 'worldfarm resume a --checkpoint.every 5min'
expect_exit 75 worldfarm resume a --stop-after 2 --checkpoint.every 7
expect_exit 75 worldfarm resume a --stop-after 2
expect_stderr 'worldfarm resume a --checkpoint.every 7'
