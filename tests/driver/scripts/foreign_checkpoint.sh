#!/usr/bin/env bash
# A checkpoint of another world is rejected, and the error names its file.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 75 worldfarm run "${small_world[@]}" --stop-after 3 --out a
sed -i 's/^land = .*/land = 40/' a/manifest.toml
expect_exit 2 worldfarm resume a
expect_stderr 'manifest.toml describes another world'
cp -a a without-record
rm -r without-record/.worldfarm-record
expect_exit 2 worldfarm resume without-record
expect_stderr 'rank-0.h5 is a checkpoint of another world'

rm a/manifest.toml
expect_exit 0 worldfarm run "${small_world[@]}" --out a
expect_stderr 'round 3'
