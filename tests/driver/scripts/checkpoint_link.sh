#!/usr/bin/env bash
# A checkpoint directory that is a link to scratch space is used, emptied and kept.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

mkdir scratch a
ln -s ../scratch a/checkpoint
expect_exit 75 worldfarm run "${small_world[@]}" --stop-after 5 --out a
ls scratch/*/rank-0.h5
expect_exit 75 worldfarm run "${small_world[@]}" --land 60 --force --stop-after 7 --out a
assert_equal "$(readlink a/checkpoint)" ../scratch
assert_info a round 7

expect_exit 0 worldfarm resume a
assert_info a 'done' true
assert_equal "$(readlink a/checkpoint)" ../scratch
assert_no_output ls -A scratch

rmdir scratch
expect_exit 0 worldfarm run "${small_world[@]}" --force --out a
assert_equal "$(readlink a/checkpoint)" ../scratch
