#!/usr/bin/env bash
# A repeated farm regenerates the worlds of a deleted or truncated shard, and reads no other.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

# The rejected seeds make the library large enough to have an index.
request=(--seeds 1..210 --rounds 0 --keep 'seed <= 6')
farm=(worldfarm farm --size 16x16 "${request[@]}" --out library)
"${farm[@]}"
test -s library/index.sqlite
cp -r library reference

# Each loss is repaired by rows that supersede those of the previous repair.
for _ in 1 2 3; do
  rm library/shards/*.worlds
  capture_output 0 "${farm[@]}" --dry-run
  assert_output_contains 'worlds to generate: 6'
  capture_output 0 "${farm[@]}"
  assert_output_contains '(6 generated): 6 kept' '.worlds is missing'
  assert_worlds_intact library
done

shards=(library/shards/*.worlds)
truncate -s -1 "${shards[0]}"
capture_output 0 mpirun -n 2 "${farm[@]}"
assert_output_contains '(1 generated): 6 kept'
assert_worlds_intact library
rm library/index.sqlite
assert_worlds_intact library
assert_same_catalog reference library

capture_output 0 run_under_strace -y -e trace=read,pread64 "${farm[@]}"
assert_output_contains '(0 generated): 6 kept'
grep -qF 'index.sqlite>' trace.txt
assert_status 1 grep -F '.worlds>' trace.txt

# Lost worlds do not count towards --until.
rm library/shards/*.worlds
capture_output 0 "${farm[@]}" --until 2
assert_output_contains '(2 generated): 2 kept'
