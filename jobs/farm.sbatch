#!/bin/bash
# Generates a seed library. The seeds are partitioned among the tasks of the job array.
# Usage, with the arguments of `worldfarm farm`:
#   sbatch jobs/farm.sbatch --size 64x128 --seeds 1..100000 --out library
#SBATCH --job-name=worldfarm-farm
#SBATCH --array=1-8
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --output=slurm-%A_%a.log
#SBATCH --open-mode=append
set -eo pipefail

# Site configuration: load modules here, and set the path of worldfarm and the MPI launcher.
worldfarm=worldfarm
launcher=(srun --mpi=pmix --kill-on-bad-exit=1)

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}

# Slurm gives a task only these properties of its array, which determine evenly spaced indices.
offset=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))
span=$((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN))
task_count=$SLURM_ARRAY_TASK_COUNT
step=$((task_count == 2 ? span : SLURM_ARRAY_TASK_STEP))
if ((span != step * (task_count - 1))); then
  echo "worldfarm: cannot partition the seeds among $task_count array indices from" \
    "$SLURM_ARRAY_TASK_MIN to $SLURM_ARRAY_TASK_MAX; use --array=1-$task_count" >&2
  exit 2
fi
# An index between two steps, as in 1-3:2,4,7, replaces an unknown one, so it takes all the seeds.
share=1/1
if ((offset % step == 0)); then share=$((offset / step + 1))/$task_count; fi

# supervise stops the ranks on the time-limit signal, and requeues the job until it is done.
exec "$worldfarm" supervise "${launcher[@]}" -- farm "$@" --share "$share"
