#!/usr/bin/env bash
# A rerun generates only the missing worlds and those that a relaxed condition accepts.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

strict=(--seeds 1..10 --keep 'seed > 4' --keep 'seed % 2 = 0' --out library)
capture_output 0 run_farm "${strict[@]}"
assert_output_contains '(10 generated): 3 kept, 7 rejected' '4 rejected by seed > 4' \
  '5 rejected by seed % 2 = 0'

cp -r library before
capture_output 0 run_farm "${strict[@]}"
assert_output_contains '(0 generated): 3 kept'
diff -r before library

capture_output 0 worldfarm farm --seeds 1..12 --keep 'seed > 4' --out library
assert_output_contains '(5 generated): 8 kept'
for shard in before/shards/*; do cmp "$shard" "library/${shard#before/}"; done
assert_equal "$(list_seeds library --where stored)" '[5,6,7,8,9,10,11,12]'
