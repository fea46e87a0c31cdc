#!/usr/bin/env bash
# Each output with an embedded manifest reproduces its world, which is left in a/.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

worldfarm run --size 32x16 --land 41 --name 'Ærø "x"' --formats map,elevation,geotiff,freeciv --out a
expected_digest=$(get_digest a)
for file in a/map.png a/elevation.png a/elevation.tif a/world.sav a/world.h5; do
  rm -rf b
  worldfarm run "$file" --formats asc --out b
  assert_equal "$(get_digest b)" "$expected_digest"
done
