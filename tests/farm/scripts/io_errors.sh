#!/usr/bin/env bash
# An I/O error fails the command, and is taken neither for a lost world nor for a failed seed.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 1..2 --out library
run_farm --seeds 3 --group 1 --out library
cp -r library before
library=$PWD/library

# fail_calls SYSTEM_CALLS FILE COMMAND...: the command fails with status 1 and changes nothing.
fail_calls() {
  capture_output 1 run_under_strace -P "$2" -e "inject=$1:error=EIO" "${@:3}"
  assert_output_contains 'Input/output error'
  diff -r before library
}

for file in "$library"/{library.json,shards,shards/*,worlds/3/world.h5}; do
  fail_calls openat "$file" worldfarm farm --seeds 1..3 --out "$library"
  fail_calls read,pread64,getdents64 "$file" worldfarm farm --repair --out "$library"
  fail_calls read,pread64,getdents64 "$file" worldfarm verify "$library"
  [[ $captured_output != *--repair* ]] || fail "an unreadable $file is reported as damaged"
done
for file in "$library"/{library.json,shards,shards/*.rows}; do
  fail_calls openat "$file" worldfarm find "$library"
done
fail_calls %%stat "$library/library.json" worldfarm info "$library" --seed 1

# A seed whose run cannot be written has no row.
capture_output 1 run_under_strace -P "$library/worlds/4" -e inject=fsync:error=EIO \
  worldfarm farm --seeds 4 --group 1 --out "$library"
assert_equal "$(list_seeds library --all)" '[1,2,3]'

# A full disk while the library is created is a failure, not bad usage.
capture_output 1 run_under_strace -e inject=link,linkat:error=ENOSPC \
  worldfarm farm "${tiny_world[@]}" --seeds 1 --out new
assert_output_contains 'No space left'
run_farm --seeds 1 --out new
