#!/usr/bin/env bash
# An I/O or permission error in any system call that reads world.h5 is retried. If it persists, the
# status is 1 and the message gives the cause.
# Usage: world_read_errors.sh [STRIDE], where a STRIDE of 1 fails every read in turn.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

export ASAN_OPTIONS=detect_leaks=0 # LeakSanitizer does not work under ptrace
stride=${1:-7}
worldfarm run --size 32x16 --seed 1 --rounds 0 --formats '' --out w
file=$(realpath w/world.h5)
export_heights=(worldfarm export "$file" --formats raw --out e)
strace -f -P "$file" -o trace.txt "${export_heights[@]}"
mv e reference

# check_call SYSCALL ORDINAL ERRNO CAUSE
check_call() {
  local inject=(strace -f -P "$file" -o injected.txt -e) rule=inject=$1:error=$3:when=$2
  "${inject[@]}" "$rule" "${export_heights[@]}" 2>stderr.txt || fail "$rule: $(<stderr.txt)"
  grep -q INJECTED injected.txt
  diff -r reference e -x '.*'
  rm -r e
  assert_status 1 "${inject[@]}" "$rule+" "${export_heights[@]}" 2>stderr.txt
  grep -qF "cannot read $file: $4" stderr.txt || fail "$rule+: $(<stderr.txt)"
  if grep damaged stderr.txt; then fail "$rule+ was reported as damage"; fi
  rm -rf e
}

read_count=$(grep -c ' pread64(' trace.txt)
((read_count > 10)) || fail "only $read_count reads of world.h5 were found"
for ((when = 1; when <= read_count; when++)); do
  # The last reads are those of a chunk index and a chunk.
  ((when % stride == 1 % stride || when > read_count - 2)) || continue
  check_call pread64 "$when" EIO 'Input/output error'
done
check_call pread64 "$read_count" ESTALE 'Stale file handle'
check_call openat "$(grep -c ' openat(' trace.txt)" EACCES 'Permission denied'
# HDF5 does not report the errno of its lstat, whose system call depends on the C library.
lstat_pattern=' lstat\(|AT_SYMLINK_NOFOLLOW'
syscall=$(grep -m1 -E "$lstat_pattern" trace.txt | sed -E 's/^[0-9]+ +([a-z0-9]+).*/\1/')
when=$(grep " $syscall(" trace.txt | grep -nE "$lstat_pattern" | sed -n '1s/:.*//p')
check_call "$syscall" "$when" EIO 'Input/output error'
