#!/usr/bin/env bash
# With --store stats existing rows are not regenerated, and they count towards --until.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 2..9 --store stats --keep 'seed > 6' --out library
capture_output 0 run_farm --seeds 1..9 --store stats --keep 'seed % 2 = 0' --until 2 --out library
assert_output_contains '4 worlds (1 generated): 2 kept'
assert_equal "$(list_seeds library)" '[2,4,7,8,9]'
