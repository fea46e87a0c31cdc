#!/usr/bin/env bash
# Exporting into another seed's directory is rejected, even with --force, and writes nothing.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 1..2 --out library
worldfarm export library --seed 1 --out game
worldfarm export library --seed 1 --formats raw --out game
cp -a game before
capture_output 2 worldfarm export library --seed 2 --formats map,geotiff --force --out game
assert_output_contains 'game/world.h5 is another world'
diff -r before game
