#!/usr/bin/env bash
# A large world resumes from its checkpoint; a failed seed is retried and affects no other.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

grouped=(--seeds 1..3 --group 1 --out library)
assert_status 75 run_farm "${grouped[@]}" --stop-after 5
assert_equal "$(worldfarm info library/worlds/1 | jq -c '[.round, .done]')" '[5,false]'

# A file at the path of its run directory makes seed 2 fail.
touch library/worlds/2
capture_output 1 run_farm "${grouped[@]}"
assert_output_contains 'seed 2 failed'
assert_equal "$(list_seeds library)" '[1,3]'
assert_equal "$(list_seeds library --where 'error IS NOT NULL')" '[2]'

rm library/worlds/2
capture_output 0 run_farm "${grouped[@]}"
assert_output_contains '(1 generated): 3 kept, 0 rejected, 0 failed'
run_farm --seeds 1..3 --out in-memory
assert_same_catalog in-memory library
worldfarm export library --seed 2 --out exported
test -s exported/world.sav
