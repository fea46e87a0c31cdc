#!/usr/bin/env bash
# SIGUSR1 and --time-limit stop a farm with status 75, after some progress.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

has_first_seed() {
  [[ $(list_seeds signaled 2>/dev/null) == \[1* ]]
}

mpirun -n 2 worldfarm farm "${tiny_world[@]}" --seeds 1..100000 --out signaled 2>log &
pid=$!
wait_until has_first_seed
kill -USR1 "$pid"
assert_status 75 wait "$pid"
grep -F 'the same command resumes' log

assert_status 75 run_farm --seeds 1..100000 --time-limit 0.01s --out timed
assert_equal "$(list_seeds timed --limit 1)" '[1]'
