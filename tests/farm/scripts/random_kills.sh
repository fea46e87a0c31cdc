#!/usr/bin/env bash
# After repeated SIGKILLs, a finished farm has each seed once and equals an uninterrupted one.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

count_world_shards() {
  compgen -G 'killed/shards/*.worlds' | wc -l || true
}

# has_new_shard PREVIOUS_COUNT
has_new_shard() {
  (($(count_world_shards) > $1))
}

# Each kill follows the creation of a shard by a random delay, whatever the machine's speed.
RANDOM=7
for ((trial = 0; trial < ${WORLDFARM_KILLS:-8}; trial++)); do
  previous_count=$(count_world_shards)
  worldfarm farm "${tiny_world[@]}" --seeds 1..100000 --threads 2 --out killed &
  pid=$!
  wait_until has_new_shard "$previous_count"
  sleep "0.0$((RANDOM % 10))$((RANDOM % 10))"
  dump_catalog killed >/dev/null
  kill -KILL "$pid"
  assert_status 137 wait "$pid"
done

last_seed=$(dump_catalog killed | jq 'map(.seed) | max + 5')
run_farm --seeds "1..$last_seed" --out killed
run_farm --seeds "1..$last_seed" --out uninterrupted
assert_same_catalog uninterrupted killed
assert_equal "$(list_seeds killed --all)" "$(jq -nc "[range(1; $last_seed + 1)]")"
worldfarm find killed --sheet killed.png --limit 1000
worldfarm find uninterrupted --sheet uninterrupted.png --limit 1000
cmp killed.png uninterrupted.png
