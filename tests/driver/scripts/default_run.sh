#!/usr/bin/env bash
# A run writes exactly its outputs, and its manifest reproduces the world.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run --size 48x32 --out a
for phase in computing 'waiting for halos' checkpointing imbalance; do expect_stderr "$phase"; done
assert_listing a ".worldfarm-record elevation.png manifest.toml map.png world.h5 world.sav"
assert_info a round 48
assert_info a rounds 48
worldfarm info a >info.json
jq -e '.settings.land == 33' info.json
jq -e '.statistics.fairness | 0 <= . and . <= 1' info.json
jq -e '.ns_per_cell_round.plates > 0' info.json

expect_exit 0 worldfarm run a/manifest.toml --checkpoint.every never --out b
assert_same_world a b

expect_exit 0 worldfarm run "${small_world[@]}" --name '../My: world' --formats ''
ls My-world-*-5/world.h5
