#!/usr/bin/env bash
# Outputs embed the names of input files, but not their directories.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --formats elevation --out secret
echo 'ruleset = "mine"' >secret/rules.toml
inputs=(--relief.file secret/elevation.png --freeciv.mapping secret/rules.toml --rounds 2)
all_formats=$(list_export_formats)
expect_exit 0 worldfarm run "${small_world[@]}" "${inputs[@]}" --formats "$all_formats" --out a
expect_exit 0 worldfarm tergen t 0 1 48 32 "${inputs[@]}"
expect_exit 0 worldfarm farm "${inputs[@]}" --seeds 5 --out library
expect_exit 0 worldfarm export library --seed 5 --out extracted
grep -rl secret a extracted tergen.sav >matches
assert_equal "$(xargs <matches)" "a/manifest.toml extracted/manifest.toml"
run_python check_png_manifests.py '"elevation.png"' a/*.png a/[lt]*/*.png
digest=$(get_digest a)

# In the run directory, manifest.toml gives the locations of the inputs.
for file in manifest.toml map.png world.h5; do
  expect_exit 0 worldfarm run "a/$file" --formats freeciv --out "from-$file"
  assert_info "from-$file" digest "$digest"
done
expect_exit 0 worldfarm export a/world.h5 --formats freeciv --out exported

# Elsewhere, the inputs must be in the same directory as the image.
mkdir copy
cp a/map.png secret/rules.toml copy
expect_exit 2 worldfarm run copy/map.png --out again
expect_stderr copy/elevation.png
cp secret/elevation.png copy
expect_exit 0 worldfarm run copy/map.png --formats freeciv --out again
assert_info again digest "$digest"
