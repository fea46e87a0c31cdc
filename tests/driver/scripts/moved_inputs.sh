#!/usr/bin/env bash
# A world can be exported, refined and aged after its freeciv.mapping or relief.file has moved.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --formats elevation --out source
cp source/elevation.png heights.png
echo 'ruleset = "mine"' >mapping.toml
expect_exit 0 worldfarm run "${small_world[@]}" --freeciv.mapping mapping.toml --out mapped
expect_exit 0 worldfarm run --seed 1 --relief.file heights.png --rounds 4 --out imported
mkdir elsewhere
mv heights.png mapping.toml elsewhere/

for world in mapped imported; do
  expect_exit 0 worldfarm export "$world" --formats geotiff
  expect_exit 0 worldfarm refine "$world" --size 96x64 --out "$world-refined"
  expect_exit 0 worldfarm resume "$world-refined" --rounds 60 --out "$world-aged"
done
grep -F 'rulesetdir="mine"' mapped-aged/world.sav
expect_exit 0 worldfarm resume imported-refined --rounds 60 --relief.file elsewhere/heights.png \
  --out expected
assert_equal "$(get_digest imported-aged)" "$(get_digest expected)"

# The copy is of the world's own relief, whatever has the original's name now.
cp elsewhere/heights.png heights.png
expect_exit 75 worldfarm run --seed 1 --relief.file heights.png --rounds 4 --stop-after 2 --out later
echo edited >>heights.png
expect_exit 0 worldfarm resume later
rm heights.png later/world.h5
expect_exit 0 worldfarm run later/manifest.toml --out later --force
assert_equal "$(get_digest later)" "$(get_digest imported)"

# Without the record's copy, only what needs the file fails.
rm -r mapped/.worldfarm-record
expect_exit 0 worldfarm export mapped --formats raw
expect_exit 0 worldfarm refine mapped --size 96x64 --formats map --out map-only
expect_exit 2 worldfarm export mapped --formats freeciv --out scenario
expect_stderr mapping.toml
