#!/usr/bin/env bash
# An output key that is edited in a finished run's manifest takes effect with --force.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out a
expect_exit 0 worldfarm export a --map.style satellite --out expected
sed -i 's/^style = .*/style = "satellite"/' a/manifest.toml
expect_exit 2 worldfarm run a/manifest.toml --out a
expect_stderr --force
expect_exit 0 worldfarm run a/manifest.toml --force --out a
cmp a/map.png expected/map.png
expect_exit 0 worldfarm resume a
