#!/bin/bash
# Refines a finished world to a larger size.
# Usage, with the arguments of `worldfarm refine`:
#   sbatch jobs/refine.sbatch small --size 16384x8192 --out big
#SBATCH --job-name=worldfarm-refine
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --output=slurm-%j.log
#SBATCH --open-mode=append
set -eo pipefail

# Site configuration: load modules here, and set the path of worldfarm and the MPI launcher.
worldfarm=worldfarm
launcher=(srun --mpi=pmix --kill-on-bad-exit=1)

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}
# supervise stops the ranks on the time-limit signal, and requeues the job until it is done.
exec "$worldfarm" supervise "${launcher[@]}" -- refine "$@"
