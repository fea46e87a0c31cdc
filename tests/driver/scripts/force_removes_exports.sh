#!/usr/bin/env bash
# --force removes the old world's exports in every format.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --formats '' --out a
all_formats=$(list_export_formats)
expect_exit 0 worldfarm export a --formats "$all_formats" --mesh.shape globe --tiles.magnify 8
expect_exit 0 worldfarm run "${small_world[@]}" --land 60 --formats '' --force --out a
assert_listing a ".worldfarm-record manifest.toml world.h5"
