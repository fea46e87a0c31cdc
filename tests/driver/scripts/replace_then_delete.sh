#!/usr/bin/env bash
# A forced run leaves the old world, or the old checkpoints, until it has its own world.h5.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

new_world=("${small_world[@]}" --land 60 --formats map)
expect_exit 0 worldfarm run "${new_world[@]}" --out reference
expect_exit 0 worldfarm run "${small_world[@]}" --out old

cp -a old a
expect_exit 75 worldfarm run "${new_world[@]}" --force --stop-after 5 --out a
for file in world.h5 world.sav map.png elevation.png; do cmp "old/$file" "a/$file"; done
assert_info a round 5
cp -a a abandoned
expect_exit 0 worldfarm resume a
assert_equal "$(get_digest a)" "$(get_digest reference)"
cmp reference/map.png a/map.png
assert_listing a '.worldfarm-record manifest.toml map.png world.h5'

# The old settings bring the old world back, without a simulation.
expect_exit 0 worldfarm run "${small_world[@]}" --force --out abandoned
cmp old/world.h5 abandoned/world.h5
assert_same_world old abandoned

expect_exit 75 worldfarm run "${small_world[@]}" --stop-after 20 --out stopped
expect_exit 75 worldfarm run "${new_world[@]}" --force --stop-after 5 --out stopped
expect_exit 0 worldfarm run "${small_world[@]}" --force --out stopped
expect_stderr 'checkpoint of round 20'
assert_listing stopped "$(list_entries old)"
