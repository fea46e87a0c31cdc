#!/usr/bin/env bash
# A run overwrites another world or a user's files only with --force.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

mkdir user
echo photo >user/map.png
echo notes >user/notes.txt
expect_exit 2 mpirun -n 2 worldfarm run "${small_world[@]}" --out user
assert_equal "$(grep -c -- --force stderr.txt)" 1
assert_equal "$(cat user/*)" $'photo\nnotes'

expect_exit 0 worldfarm run "${small_world[@]}" --force --formats freeciv,map,elevation --out user
assert_equal "$(cat user/notes.txt)" notes
cp -a user before
expect_exit 2 worldfarm run "${small_world[@]}" --land 60 --out user
expect_stderr 'its land is 33, not 60'
expect_exit 0 worldfarm run "${small_world[@]}" --out user
diff -r before user

expect_exit 0 worldfarm run "${small_world[@]}" --land 60 --formats map --force --out user
[[ ! -e user/world.sav ]]
assert_status 1 cmp -s before/map.png user/map.png

expect_exit 2 worldfarm run "${small_world[@]}" --out user/notes.txt/child
expect_stderr 'cannot write to the directory'
