#!/usr/bin/env bash
# A transient error in a system call that writes world.h5 is retried. A full disk or a persistent
# error gives one message that names world.h5, and leaves no file.
# Usage: world_write_errors.sh [STRIDE], where a STRIDE of 1 fails every write in turn.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

export ASAN_OPTIONS=detect_leaks=0 # LeakSanitizer does not work under ptrace
stride=${1:-13}
run=(worldfarm run --size 32x16 --seed 1 --rounds 0 --formats raw --out w)
strace -y -o trace.txt -e trace=pwrite64,fsync,close "${run[@]}"
mv w reference

# list_calls SYSCALL: prints the ordinal of each such call on the temporary world.h5.
list_calls() {
  grep "^$1(" trace.txt | grep -nE "^$1\([0-9]+<[^>]*/w/\.worldfarm-partial-[0-9a-f]+\.h5>" | cut -d: -f1
}

# expect_failure CAUSE COMMAND...
expect_failure() {
  assert_status 1 "${@:2}" 2>stderr.txt
  assert_equal "$(grep '^worldfarm:' stderr.txt)" "worldfarm: cannot write w/world.h5: $1"
  assert_no_output find w -name world.h5 -o -name '.worldfarm-partial-*'
  rm -r w
}

# expect_recovery COMMAND...
expect_recovery() {
  "$@" 2>stderr.txt
  grep -q INJECTED injected.txt
  diff -r reference w -x world.h5 -x '.*'
  assert_no_output find w -name '.worldfarm-partial-*'
  assert_equal "$(get_digest w)" "$(get_digest reference)"
  assert_equal "$(stat -c %s w/world.h5)" "$(stat -c %s reference/world.h5)"
  rm -r w
}

disk_full='No space left on device; free some space and try again'
inject=(strace -o injected.txt -e)
mapfile -t writes < <(list_calls pwrite64)
((${#writes[@]} > 30)) || fail "only ${#writes[@]} writes of world.h5 were found"
for index in "${!writes[@]}"; do
  # The last writes are those of H5Fclose.
  ((index % stride == 0 || index >= ${#writes[@]} - 2)) || continue
  when=${writes[index]}
  expect_failure "$disk_full" "${inject[@]}" "inject=pwrite64:error=ENOSPC:when=$when" "${run[@]}"
  expect_failure 'Input/output error' "${inject[@]}" "inject=pwrite64:error=EIO:when=$when+" "${run[@]}"
  expect_recovery "${inject[@]}" "inject=pwrite64:error=EIO:when=$when" "${run[@]}"
done

# A network file system reports a full disk only in close or fsync. The first close is that of a
# descriptor with which HDF5 tests for the file, and the last that of one which only synced it.
mapfile -t closes < <(list_calls close)
for when in "${closes[@]:1:2}"; do
  expect_failure "$disk_full" "${inject[@]}" "inject=close:error=ENOSPC:when=$when" "${run[@]}"
done
mapfile -t syncs < <(list_calls fsync)
for when in "${syncs[@]}"; do
  expect_failure "$disk_full" "${inject[@]}" "inject=fsync:error=ENOSPC:when=$when" "${run[@]}"
done
expect_recovery "${inject[@]}" "inject=fsync:error=EIO:when=${syncs[0]}" "${run[@]}"

# Two ranks, and enough chunks for the writer thread. strace counts each thread's calls separately.
run=(worldfarm run --size 600x300 --seed 1 --rounds 0 --formats '' --out w)
expect_failure "$disk_full" mpirun -n 1 strace -f -o injected.txt \
  -e inject=pwrite64:error=ENOSPC:when=40+ "${run[@]}" : -n 1 "${run[@]}"
