#!/usr/bin/env bash
# An exported window equals the same region of the full map.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out a
expect_exit 0 worldfarm export a --formats elevation --window 10,4,20,16 --out window
run_python check_crop.py a/elevation.png window/elevation.png 10,4,20,16

expect_exit 2 worldfarm export a --window 10,20,20,16 --out out-of-bounds
[[ ! -e out-of-bounds ]]
