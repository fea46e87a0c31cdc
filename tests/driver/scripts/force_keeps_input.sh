#!/usr/bin/env bash
# --force removes neither the run's input nor a user's directory named checkpoint.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --formats elevation --out a
cp -a a before
expect_exit 2 worldfarm refine a --size 96x64 --force --out a/
expect_stderr 'overwrite its own input'
expect_exit 2 worldfarm resume a/world.h5 --rounds 99 --force --out a
expect_stderr 'overwrite its own input'
expect_exit 2 worldfarm run --relief.file a/elevation.png --force --out a
expect_stderr 'overwrite its own input'
diff -r a before

mkdir -p b/checkpoint
touch b/checkpoint/thesis
expect_exit 2 worldfarm run "${small_world[@]}" --force --out b
[[ -e b/checkpoint/thesis ]]
