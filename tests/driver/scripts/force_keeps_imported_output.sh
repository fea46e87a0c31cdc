#!/usr/bin/env bash
# --force refuses to import an output of the world that it would remove, and changes nothing.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run --size 64x32 --seed 3 --rounds 0 --formats raw,height-tiles --out world
cp -r world original
tile=$(find world/height-tiles -name '*.png' -print -quit)
ln -s "$tile" link.png

for input in world/elevation-64x32.r16 "$tile" link.png; do
  expect_exit 2 worldfarm run --relief.file "$input" --size 128x64 --rounds 0 --out world --force
  expect_stderr 'its own input'
  diff -r original world
done

# The outputs of a world that an unfinished run is replacing are still at risk.
expect_exit 75 worldfarm run --size 32x16 --seed 4 --stop-after 1 --out world --force
expect_exit 2 worldfarm run --relief.file world/elevation-64x32.r16 --size 128x64 --out world --force
expect_stderr 'its own input'
