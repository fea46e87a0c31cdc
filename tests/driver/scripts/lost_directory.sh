#!/usr/bin/env bash
# A job that loses its directory fails, and leaves the next run at that path alone.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

# run_case COMMAND...: the command takes the directory z from a running job.
run_case() {
  rm -rf z z.old
  worldfarm run "${long_run[@]}" --checkpoint.every "$interval" --out z 2>first.txt &
  local job=$! status=0
  wait_until test -e z/checkpoint/status
  # A paused job cannot notice its loss before the second run has finished.
  kill -STOP "$job"
  "$@"
  expect_exit 0 worldfarm run "${small_world[@]}" --land 60 --out z
  rm -rf expected && cp -a z expected
  kill -CONT "$job"
  wait "$job" || status=$?
  assert_equal "$status" 1
  grep -F 'no longer belongs to this job' first.txt
  diff -r expected z
}

for interval in 1 never; do
  run_case rm -rf z
  run_case mv z z.old
done
