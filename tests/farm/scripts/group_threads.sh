#!/usr/bin/env bash
# Two groups on two cores default to one thread each.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

unset OMP_NUM_THREADS
two_cores=$(python3 -c 'import os; print(*sorted(os.sched_getaffinity(0))[:2], sep=",")')

have_both_checkpointed() {
  [[ -e library/worlds/1/checkpoint/status && -e library/worlds/2/checkpoint/status ]]
}

# get_thread_counts FARM_ARGUMENT...: prints each rank's number of threads.
get_thread_counts() {
  rm -rf library
  taskset -c "$two_cores" mpirun -n 2 worldfarm farm --size 200x200 --rounds 1000000 \
    --seeds 1..2 --group 1 --out library "$@" &
  local pid=$!
  wait_until have_both_checkpointed
  ps -o nlwp= --ppid "$pid"
  kill -USR1 "$pid"
  assert_status 75 wait "$pid"
}

default_counts=$(get_thread_counts)
single_thread_counts=$(get_thread_counts --threads 1)
assert_equal "$default_counts" "$single_thread_counts"
