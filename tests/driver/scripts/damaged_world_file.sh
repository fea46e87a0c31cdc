#!/usr/bin/env bash
# verify finds a damaged chunk of world.h5, and its advice repairs the run.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out reference
cp -a reference d
worldfarm verify d
run_python damage_chunk.py d/world.h5 elevation

expect_exit 1 worldfarm verify d >report.txt
grep -F 'worldfarm run d/manifest.toml --out d --force' report.txt
assert_status 2 worldfarm resume d --formats raw 2>stderr.txt
expect_stderr 'To repair d/world.h5'
assert_status 1 grep -F 'world itself is saved' stderr.txt

expect_exit 0 worldfarm run d/manifest.toml --out d --force
expect_stderr 'generating the world again'
assert_same_world reference d
assert_listing d "$(list_entries reference)"
worldfarm verify d
