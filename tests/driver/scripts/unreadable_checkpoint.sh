#!/usr/bin/env bash
# An I/O or permission error on a checkpoint is retried. If it persists, the resume fails and changes
# nothing.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

export ASAN_OPTIONS=detect_leaks=0 # LeakSanitizer does not work under ptrace
world=(--size 32x16 --seed 1 --rounds 40 --formats '')
expect_exit 0 worldfarm run "${world[@]}" --out reference
expected_digest=$(get_digest reference)
expect_exit 75 worldfarm run "${world[@]}" --stop-after 20 --out stopped
cp -r stopped original
file=$(realpath stopped/checkpoint/*-synced/rank-0.h5)

# resume_with_fault CALLS ERROR WHEN: the arguments of strace's -e inject, for calls on $file.
resume_with_fault() {
  rm -r stopped
  cp -r original stopped
  strace -f -o trace.txt -P "$file" -e "trace=$1" -e "inject=$1:error=$2:when=$3" \
    worldfarm resume "$(realpath stopped)"
}

assert_resumed() {
  expect_stderr 'round 20'
  assert_equal "$(get_digest stopped)" "$expected_digest"
}

# check_fault CALLS ERROR MESSAGE: fails a sample of the calls, from the first to beyond the last.
check_fault() {
  local call_number
  for ((call_number = 1; ; call_number = 2 * call_number + 1)); do
    expect_exit 0 resume_with_fault "$1" "$2" "$call_number"
    assert_resumed
    grep -q INJECTED trace.txt || break

    expect_exit 1 resume_with_fault "$1" "$2" "$call_number+"
    expect_stderr "rank-0.h5: $3"
    diff -r original/checkpoint stopped/checkpoint
  done
  ((call_number > 3)) || fail "fewer than 3 calls of $1 were failed"
}

check_fault pread64 EIO 'Input/output error'
check_fault openat EACCES 'Permission denied'
check_fault %%stat ESTALE 'Stale file handle'
