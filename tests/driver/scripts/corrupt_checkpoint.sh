#!/usr/bin/env bash
# A corrupt or missing checkpoint file makes the run resume from the previous checkpoint.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

truncate_file() { truncate -s -100 "$1"; }
overwrite_bytes() {
  printf 'XXXX' | dd of="$1" bs=1 seek=$(($(stat -c %s "$1") - 200)) conv=notrunc status=none
}
overwrite_metadata() { printf 'XXXX' | dd of="$1" bs=1 seek=100 conv=notrunc status=none; }
copy_other_rank() { cp "${1/rank-1/rank-0}" "$1"; }

expect_exit 0 worldfarm run "${small_world[@]}" --out reference
expect_exit 75 mpirun -n 3 worldfarm run "${small_world[@]}" --stop-after 9 --out stopped
for corruption in truncate_file overwrite_bytes overwrite_metadata copy_other_rank rm; do
  cp -a stopped "$corruption"
  "$corruption" "$corruption"/checkpoint/*-synced/rank-1.h5
  expect_exit 0 mpirun -n 2 worldfarm resume "$corruption"
  expect_stderr rank-1.h5
  expect_stderr 'round 8'
  assert_same_world reference "$corruption"
done

find stopped/checkpoint -type f -exec truncate -s 5 {} +
expect_exit 0 worldfarm resume stopped
expect_stderr 'Passing over'
assert_same_world reference stopped
