#!/usr/bin/env bash
# A corrupt chunk of a large world is found by verify, and repaired by the advised command.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 1..2 --group 1 --out library
file=library/worlds/2/world.h5
overwrite_bytes "$file" $(($(stat -c %s "$file") - 100))
capture_output 1 worldfarm verify library
assert_output_contains "$file"
run_advised_commands
assert_worlds_intact library
