#!/usr/bin/env bash
# A library of format 1 is read without being changed, and is converted when a farm extends it.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

cp -r "$WORLDFARM_SOURCE/tests/farm/format-1" library
worldfarm verify library
digest=$(get_digest library --id 5)
diff -r "$WORLDFARM_SOURCE/tests/farm/format-1" library

capture_output 0 worldfarm farm --seeds 2..3 --keep 'land = 50' --out library
assert_output_contains '(2 generated): 2 kept'
assert_equal "$(jq -c '[.format, .untagged_shards]' library/library.json)" \
  '[2,["1d313bd7c66476d5.rows"]]'
assert_equal "$(get_digest library --id 5)" "$digest"

rm library/shards/8df37ad956033c8b.worlds
capture_output 0 worldfarm farm --seeds 2..3 --keep 'land = 50' --out library
# The sample predates the release of its model, so its world cannot be reproduced exactly.
assert_output_contains '(1 generated): 2 kept' "the lost world had $digest"
assert_worlds_intact library
