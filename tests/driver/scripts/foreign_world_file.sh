#!/usr/bin/env bash
# Another world's world.h5, copied into a stopped run, is not taken for that run's result.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --land 60 --out other
expect_exit 75 worldfarm run "${small_world[@]}" --stop-after 20 --out stopped
cp other/world.h5 stopped/
cp -a stopped before

expect_exit 2 worldfarm resume stopped
expect_stderr 'stopped/world.h5 is another world'
diff -r before stopped

cp other/manifest.toml stopped/
expect_exit 2 worldfarm resume stopped
diff -r before/checkpoint stopped/checkpoint

expect_exit 0 worldfarm run "${small_world[@]}" --force --out stopped
expect_stderr 'checkpoint of round 20'
cmp other/world.h5 stopped/world.h5.kept
