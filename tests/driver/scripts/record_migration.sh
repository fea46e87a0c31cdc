#!/usr/bin/env bash
# Without a record, only files that prove their origin are taken for outputs.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --formats freeciv,map,raw,tiles,layers --out a
rm -r a/.worldfarm-record
sed -i 's/^formats = \[/&"geotiff", /' a/manifest.toml
echo mine >a/elevation.tif
echo mine >a/layers/notes.txt
cp -a a b

expect_exit 0 worldfarm run "${small_world[@]}" --land 60 --formats '' --force --out a
assert_listing a '.worldfarm-record elevation-48x32.r16 elevation.tif layers manifest.toml world.h5'
assert_listing a/layers notes.txt

cp b/world.sav expected.sav
truncate -s -100 b/world.sav
expect_exit 0 worldfarm resume b --formats freeciv,map,raw,tiles
cmp expected.sav b/world.sav
assert_equal "$(cd b && echo *.kept)" world.sav.kept
worldfarm verify b
