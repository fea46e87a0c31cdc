#!/usr/bin/env bash
# ESTALE at any read of the index reopens it; a lasting error reads the shards instead.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

farm=(worldfarm farm --size 16x16 --rounds 0 --seeds 1..210 --store stats --out library)
"${farm[@]}"
index=$(realpath library/index.sqlite)
inode=$(stat -c %i "$index")
find=(worldfarm find library --sort land_share --json)
run_under_strace -P "$index" -e trace=pread64 "${find[@]}" >expected.json
read_count=$(grep -c pread64 trace.txt)
((read_count > 10)) || fail "the index was read only $read_count times"

# fail_reads WHEN COMMAND...
fail_reads() {
  run_under_strace -P "$index" -e trace=pread64 -e "inject=pread64:error=ESTALE:when=$1" "${@:2}"
  grep -q INJECTED trace.txt
}

for ((number = 1; number <= read_count; number++)); do
  fail_reads "$number" "${find[@]}" | cmp expected.json
  grep pread64 trace.txt | tail -1 | assert_status 1 grep INJECTED
done
for when in 1..4 1+ "$read_count+"; do fail_reads "$when" "${find[@]}" | cmp expected.json; done
for ((number = 1; number <= read_count; number += 2)); do
  capture_output 0 fail_reads "$number" "${farm[@]}"
  assert_output_contains '(0 generated): 210 kept'
done
for ((number = 1; number <= 9; number++)); do
  fail_reads "$number" worldfarm verify library
  if ((number <= 4)); then fail_reads "$number" worldfarm info library --seed 7 >/dev/null; fi
done
assert_equal "$(stat -c %i "$index")" "$inode"
