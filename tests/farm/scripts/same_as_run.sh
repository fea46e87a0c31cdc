#!/usr/bin/env bash
# A library world equals the world from `run`, whether it is stored or regenerated.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

worldfarm run "${tiny_world[@]}" --seed 3 --out single
expected=$(get_digest single)
for store in worlds stats; do
  run_farm --seeds 1..4 --store "$store" --out "$store"
  assert_equal "$(worldfarm find "$store" --where 'seed = 3' --json | jq -r '.[].digest')" "$expected"
  assert_equal "$(get_digest "$store" --seed 3)" "$expected"
  worldfarm export "$store" --seed 3 --out "$store-3"
  cmp single/world.sav "$store-3/world.sav"
done
assert_no_output find stats -name '*.worlds'

worldfarm refine single --size 48x32 --out refined-single
worldfarm refine worlds --seed 3 --size 48x32 --out refined-library
assert_equal "$(get_digest refined-library)" "$(get_digest refined-single)"
