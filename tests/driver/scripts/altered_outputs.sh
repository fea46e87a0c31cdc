#!/usr/bin/env bash
# Only the record decides which files are outputs, and no other content is ever deleted.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --formats freeciv,height-tiles --out a
cp -a a reference
tile=$(find a/height-tiles -name '*.png' -print -quit)
truncate -s 100 a/world.sav
rm "$tile"
echo mine >a/elevation.tif

expect_exit 1 worldfarm verify a >report.txt
grep -F a/world.sav report.txt
grep -F "$tile" report.txt
expect_exit 2 worldfarm resume a --formats freeciv,height-tiles,geotiff
expect_stderr 'a/elevation.tif already exists, was not written by worldfarm'
cmp reference/world.sav a/world.sav
diff -r reference/height-tiles a/height-tiles
assert_equal "$(stat -c %s a/world.sav.kept)" 100
worldfarm verify a

# Intact outputs are skipped, not written again.
inode=$(stat -c %i a/world.sav)
expect_exit 0 worldfarm resume a
assert_equal "$(stat -c %i a/world.sav)" "$inode"

echo '; edited' >>a/world.sav
expect_exit 0 worldfarm run "${small_world[@]}" --land 60 --formats '' --force --out a
assert_listing a '.worldfarm-record elevation.tif manifest.toml world.h5 world.sav world.sav.kept'

expect_exit 0 worldfarm export a --formats geotiff --force
assert_equal "$(cat a/elevation.tif.kept)" mine

expect_exit 0 worldfarm export a --formats height-tiles
echo edited >"$tile"
expect_exit 0 worldfarm run "${small_world[@]}" --formats height-tiles --force --out a
diff -r reference/height-tiles a/height-tiles
assert_equal "$(find a/height-tiles.kept -type f -exec cat {} +)" edited
