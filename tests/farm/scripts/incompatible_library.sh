#!/usr/bin/env bash
# A library is never extended with other settings, another model or a newer format.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 1 --out library
cp -r library before
worldfarm run "${tiny_world[@]}" --out single

capture_output 2 run_farm --seeds 2 --land 40 --out library
assert_output_contains 'land = 33, not 40'
capture_output 2 run_farm --seeds 2 --sweep land=33,40 --out library
assert_output_contains 'another sweep'
capture_output 2 run_farm --seeds 2 --out single
assert_output_contains 'contains a single world'
diff -r before library

jq '.model += 1' before/library.json >library/library.json
capture_output 2 worldfarm farm --seeds 2 --out library
assert_output_contains 'another release'
jq '.format += 1' before/library.json >library/library.json
capture_output 2 worldfarm find library
assert_output_contains 'newer worldfarm'
