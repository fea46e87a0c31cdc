#!/usr/bin/env bash
# If one format fails, world.h5 and the other formats are still written.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 75 worldfarm run "${small_world[@]}" --stop-after 1 --out a
mkdir a/world.sav
expect_exit 2 worldfarm resume a
expect_stderr 'world itself is saved'
expect_stderr world.sav
[[ -s a/map.png ]]
assert_info a 'done' false

rmdir a/world.sav
expect_exit 0 worldfarm resume a
assert_info a 'done' true
