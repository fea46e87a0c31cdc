#!/usr/bin/env bash
# Each command that writes refuses the tasks of an srun with no PMI plugin, and writes nothing.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

world=(--size 32x16 --rounds 2 --seed 1 --formats raw)
worldfarm run "${world[@]}" --out ../finished

# expect_refusal COMMAND...
expect_refusal() {
  assert_status 2 srun --mpi=none -N 2 -n 3 "$@" 2>../errors
  assert_equal "$(grep -c 'started 3 tasks.*slurm\.launcher' ../errors)" 3
  assert_no_output ls -A
}

expect_refusal worldfarm farm --size 32x16 --seeds 1..3 --out library
grep -F WORLDFARM_INDEPENDENT_TASKS=1 ../errors
expect_refusal worldfarm run "${world[@]}" --out world
expect_refusal worldfarm resume ../finished --rounds 4 --out world
expect_refusal worldfarm refine ../finished --size 64x32 --out world
expect_refusal worldfarm export ../finished --formats asc --out world
expect_refusal worldfarm tergen
expect_refusal worldfarm submit run "${world[@]}" --out world
# A wrapper that starts worldfarm as its child.
expect_refusal timeout 60 worldfarm run "${world[@]}" --out world
# An srun that is started from an interactive step.
SLURM_PTY_PORT=1 expect_refusal worldfarm run "${world[@]}" --out world

worldfarm submit run "${world[@]}" --out submitted --slurm.ranks-per-node 2 \
  --slurm.launcher 'srun --mpi=none'
is_queue_empty() { [[ -z $(squeue -h) ]]; }
wait_until is_queue_empty
grep 'started 2 tasks.*slurm\.launcher' submitted/slurm-*.log
[[ ! -e submitted/world.h5 ]]
