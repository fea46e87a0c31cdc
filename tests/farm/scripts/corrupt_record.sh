#!/usr/bin/env bash
# A corrupt world record is reported with the command that regenerates it; others still open.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 1..2 --out library
shards=(library/shards/*.worlds)
overwrite_bytes "${shards[0]}" 900
get_digest library --seed 2
capture_output 1 worldfarm info library --seed 1
assert_output_contains 'is corrupt' 'worldfarm run --seed 1'
run_advised_commands
assert_worlds_intact library
