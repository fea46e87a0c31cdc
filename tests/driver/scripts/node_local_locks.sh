#!/usr/bin/env bash
# With fcntl locks that every job gets, the owner in the lock file and its heartbeat decide.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

export ASAN_OPTIONS=detect_leaks=0 # LeakSanitizer does not work under ptrace
without_locks=(strace -f -o /dev/null -e trace=fcntl -e inject=fcntl:retval=0 -P "$PWD/a/.worldfarm-lock")

SLURM_JOB_ID=4711 worldfarm run "${long_run[@]}" --out a 2>/dev/null &
job=$!
wait_until test -e a/checkpoint/status
expect_exit 1 "${without_locks[@]}" worldfarm resume a --stop-after 1
expect_stderr "process $job on $(hostname) (Slurm job 4711) holds its lock"
kill -KILL "$job"
wait "$job" || true

# The same lock file, as a job on another node would have left it.
token=$(sed -E 's/^host [^ ]+/host other-node/' a/.worldfarm-lock)
echo "$token" >a/.worldfarm-lock
assert_info a running true
while sleep 0.5; do touch a/.worldfarm-lock; done &
heartbeat=$!
expect_exit 1 worldfarm resume a --stop-after 1
expect_stderr 'on other-node (Slurm job 4711) holds its lock'
kill "$heartbeat"
wait "$heartbeat" || true

assert_info a running true
expect_exit 75 worldfarm resume a --stop-after 1
expect_stderr 'Waiting up to 30 s for a heartbeat'
