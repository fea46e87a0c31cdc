#!/usr/bin/env bash
# Export reproduces a run's outputs, and overwrites a different file only with --force.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out a
cp -a a before
expect_exit 0 mpirun -n 2 worldfarm export a/world.h5 --formats map,freeciv --out exported
cmp a/map.png exported/map.png
cmp a/world.sav exported/world.sav

expect_exit 0 worldfarm export a
expect_exit 2 worldfarm export a --formats map --map.style satellite
expect_stderr --force
expect_exit 2 worldfarm export a --land 40
expect_stderr 'another world'
diff -r a before
expect_exit 0 worldfarm export a --formats map --map.style satellite --force
assert_status 1 cmp -s a/map.png before/map.png
cmp a/world.h5 before/world.h5

expect_exit 0 worldfarm export a/world.sav --formats map --out from-scenario
[[ -s from-scenario/map.png ]]
expect_exit 2 worldfarm refine a/world.sav --size 96x64 --out refined
expect_stderr 'not simulated'
