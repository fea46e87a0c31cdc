#!/usr/bin/env bash
# --force keeps user files that have the names of outputs.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --formats map,textures --out a
mkdir -p a/tiles/0/0 a/layers
user_files=(a/tiles/0/0/0.png a/layers/rain.png a/elevation.asc a/elevation.png)
user_files+=(a/textures/notes.txt)
for file in "${user_files[@]}"; do echo user >"$file"; done
cp a/map.png a/layers/favorite.png
cp -a a before

for format in tiles layers textures; do
  expect_exit 2 worldfarm run "${small_world[@]}" --land 60 --formats "$format" --force --out a
  expect_stderr "did not write a/$format/"
  expect_exit 2 worldfarm export a --formats "$format" --force
  expect_stderr "did not write a/$format/"
done
diff -r a before

expect_exit 0 worldfarm run "${small_world[@]}" --land 60 --formats '' --force --out a
ls "${user_files[@]}" a/layers/favorite.png
[[ ! -e a/map.png ]]
assert_listing a/textures notes.txt

mkdir a/checkpoint
touch a/checkpoint/thesis.log
expect_exit 2 worldfarm run "${small_world[@]}" --force --out a
expect_stderr thesis.log
