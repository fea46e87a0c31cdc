#!/usr/bin/env bash
# A run that --stop-after interrupts resumes with the seed that it drew.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 75 worldfarm run --size 48x32 --stop-after 10 --checkpoint.every never --out 'a b'
expect_stderr "worldfarm resume 'a b' --checkpoint.every never"
assert_info 'a b' round 10
assert_info 'a b' 'done' false
assert_info 'a b' digest null
expect_exit 2 worldfarm export 'a b'
expect_stderr 'not finished'
expect_exit 2 worldfarm resume 'a b' --land 50
expect_stderr 'another world'

expect_exit 75 worldfarm resume 'a b' --stop-after 7
assert_info 'a b' round 17
expect_exit 0 worldfarm run --size 48x32 --out 'a b'
expect_stderr 'round 17'
expect_exit 0 worldfarm run 'a b/manifest.toml' --out reference
assert_same_world reference 'a b'
