#!/usr/bin/env bash
# Launches that the check for unconnected tasks must accept, although Slurm counts several tasks.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

run=(worldfarm run --size 32x16 --rounds 2 --seed 1 --formats raw --out)
"${run[@]}" expected

salloc -n 3 "${run[@]}" salloc
salloc -n 3 srun --mpi=none -n 1 "${run[@]}" one-task
srun --mpi=pmix -N 2 -n 3 "${run[@]}" pmix
# mpirun starts one daemon on each node, as a step of two tasks.
salloc -N 2 -n 2 mpirun -n 1 "${run[@]}" mpirun-1
salloc -N 2 -n 2 mpirun -n 2 "${run[@]}" mpirun-2
sbatch -n 3 --wrap "${run[*]} batch"
sbatch -n 2 --array 1-2 --wrap "${run[*]} array-\$SLURM_ARRAY_TASK_ID"
sbatch -n 3 --wrap "worldfarm supervise -- ${run[*]:1} supervised"
# This job inherits the variables of the step that submits it.
srun --mpi=none -n 2 bash -c "((SLURM_PROCID > 0)) || sbatch -n 3 --wrap '${run[*]} nested'"
# Only the first task has the terminal, so only its shell reads the command.
echo "${run[*]} interactive; exit" | script -qec 'srun --mpi=none -n 2 --pty sh' /dev/null
WORLDFARM_INDEPENDENT_TASKS=1 srun --mpi=none -n 2 bash -c "${run[*]} task-\$SLURM_PROCID"
srun --mpi=none -n 2 worldfarm info expected

is_queue_empty() { [[ -z $(squeue -h) ]]; }
wait_until is_queue_empty
cat slurm-*.out
for directory in salloc one-task pmix mpirun-{1,2} batch array-{1,2} supervised nested interactive \
  task-{0,1}; do
  assert_equal "$(get_digest "$directory")" "$(get_digest expected)"
done
