#!/usr/bin/env bash
# `find` counts the matches of each condition, and needs --force to replace a file.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 1..4 --out library
capture_output 0 worldfarm find library --where 'seed < 4' --where 'continents > 99'
assert_output_contains '3 match seed < 4' '0 match continents > 99'

echo 'user data' >sheet.png
assert_status 2 worldfarm find library --sheet sheet.png
assert_equal "$(cat sheet.png)" 'user data'
worldfarm find library --sheet sheet.png --force
assert_equal "$(head -c4 sheet.png | tail -c3)" PNG
