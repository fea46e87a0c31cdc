#!/usr/bin/env bash
# A disk that fills up at any point gives a clear error, and the run remains resumable.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

if [[ ${1:-} != --in-mount-namespace ]]; then
  mkdir disk
  unshare -rm mount -t tmpfs none disk 2>/dev/null || skip_test 'cannot mount a tmpfs'
  expect_exit 0 worldfarm run "${small_world[@]}" --out reference
  exec unshare -rm bash "$0" --in-mount-namespace
fi

mount -t tmpfs none disk
run=(worldfarm run "${small_world[@]}" --out disk/a)
for ((size_kb = 4, failure_count = 0; ; size_kb += 4 + size_kb / 8, ++failure_count)); do
  rm -rf disk/a
  mount -o "remount,size=${size_kb}k" disk
  launcher=()
  if ((failure_count % 5 == 4)); then launcher=(mpirun -n 2); fi
  if "${launcher[@]}" "${run[@]}" 2>stderr.txt; then break; fi
  expect_stderr 'No space left'
  assert_status 1 grep -iE 'signal|HDF5' stderr.txt

  mount -o remount,size=50m disk
  expect_exit 0 "${run[@]}"
  assert_same_world reference disk/a
done
((failure_count > 5))

rm -rf disk/a
expect_exit 75 "${run[@]}" --stop-after 2
mount -o remount,ro disk
expect_exit 2 worldfarm resume disk/a
expect_stderr 'Read-only file system'
assert_info disk/a round 2
