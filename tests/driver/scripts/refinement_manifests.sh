#!/usr/bin/env bash
# The manifest of a repeated or windowed refinement reproduces it.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out small
expect_exit 0 worldfarm refine small --size 72x48 --out medium
expect_exit 0 worldfarm refine medium --size 144x96 --out large

window=(medium --window '20,10,24,16' --size 96x64)
expect_exit 75 mpirun -n 2 worldfarm refine "${window[@]}" --stop-after 3 --out region
expect_exit 0 worldfarm resume region
expect_exit 0 worldfarm refine "${window[@]}" --out uninterrupted
assert_same_world region uninterrupted
expect_exit 0 worldfarm refine region --size 192x128 --out large-region

for directory in large region large-region; do
  expect_exit 0 worldfarm run "$directory/manifest.toml" --out "$directory-again"
  assert_same_world "$directory" "$directory-again"
done
expect_exit 2 worldfarm refine medium --size 48x32 --out smaller
expect_stderr larger
