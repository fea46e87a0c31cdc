#!/usr/bin/env bash
# verify finds each kind of damage without changing the library, and its advice repairs it.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

farm=(worldfarm farm --size 16x16 --rounds 0 --seeds 1..105 --sweep 'land=30,50'
  --keep 'seed <= 3 AND land = 50' --out)
library="my library's"
"${farm[@]}" reference
capture_output 0 worldfarm verify reference
assert_equal "$captured_output" 'reference: 4 files checked, all intact'

reset_library() {
  rm -rf "$library"
  cp -r reference "$library"
  rows=$(compgen -G "$library/shards/*.rows")
  worlds=$(compgen -G "$library/shards/*.worlds")
}

# expect_problem TEXT...: verify reports one problem, and changes nothing.
expect_problem() {
  cp -r "$library" before
  capture_output 1 worldfarm verify "$library"
  assert_output_contains "$@" ', 1 problem'
  assert_equal "$(wc -l <<<"$captured_output")" 2
  diff -r before "$library"
  rm -r before
}

expect_repaired() {
  assert_worlds_intact "$library"
  rm -f "$library/index.sqlite"
  assert_same_catalog reference "$library"
}

reset_library
overwrite_bytes "$worlds" 900
expect_problem "$worlds is corrupt" '--seeds '
run_advised_commands
expect_repaired

# The last bytes are those of a thumbnail.
reset_library
overwrite_bytes "$worlds" 900
overwrite_bytes "$worlds" $(($(stat -c %s "$worlds") - 20))
expect_problem "$worlds is corrupt" 'and 1 more'
run_advised_commands
expect_repaired

reset_library
rm "$worlds"
expect_problem "$worlds is missing" 'and 2 more'
for task in 1 2; do worldfarm farm --repair --share "$task/2" --out "$library"; done
expect_repaired

# Corrupt rows are restored from the index,
reset_library
overwrite_bytes "$rows" 1000
expect_problem "$rows is corrupt: checksum mismatch in 1 of its rows"
run_advised_commands
test -s "$rows.damaged"
expect_repaired

# or regenerated.
reset_library
rm "$library/index.sqlite"
overwrite_bytes "$rows" 1000
expect_problem "$rows is corrupt" 'original farm command'
run_advised_commands
capture_output 0 "${farm[@]}" "$library"
assert_output_contains '(1 generated)'
expect_repaired

reset_library
truncate -s -1000 "$rows"
expect_problem "$rows is truncated" 'repeat the farm command'
"${farm[@]}" "$library"
expect_repaired

for offset in 68 20000; do
  reset_library
  overwrite_bytes "$library/index.sqlite" "$offset"
  expect_problem 'index.sqlite is corrupt' 'delete it'
done
rm "$library/index.sqlite"
expect_repaired

reset_library
truncate -s 100 "$library/library.json"
expect_problem 'library.json is corrupt'
rm "$library/library.json"
expect_problem 'library.json is missing' 'new library with the same settings'
worldfarm farm --size 16x16 --rounds 0 --seeds 0 --sweep 'land=30,50' --out new
cp new/library.json "$library"
expect_repaired

# A partial last row is what a kill leaves.
printf partial >>"$rows"
worldfarm verify "$library"

# verify opens no file of the library for writing, so the library may be read-only.
rm "$library/index.sqlite"
run_under_strace -e trace=%file worldfarm verify "$library"
grep -qF "$library/shards" trace.txt
grep -F "$library" trace.txt | assert_status 1 grep -E 'O_RDWR|O_WRONLY|rename|unlink|mkdir'

worldfarm run "${tiny_world[@]}" --out single
capture_output 0 worldfarm verify single
assert_output_contains 'all intact'
assert_status 2 worldfarm farm --repair --out single
