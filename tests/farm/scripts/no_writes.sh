#!/usr/bin/env bash
# A dry run, an invalid request and a farm that exceeds the disk create no library.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

capture_output 0 run_farm --seeds 1..500 --keep 'seed % 2 = 0' --dry-run --out library
assert_output_contains 'worlds to generate: 500' 'of a sample' 'time: ' 'disk: '
capture_output 2 run_farm --seeds 1..5 --keep 'continent > 2' --out library
assert_output_contains 'the nearest is continents' fairness
capture_output 2 run_farm --seeds 1..1000000000000000 --out library
assert_output_contains 'its disk has'
capture_output 2 worldfarm farm --seeds 1 --size 16x17 --sweep topology=square,hex --out library
assert_output_contains 'odd height'
test ! -e library
