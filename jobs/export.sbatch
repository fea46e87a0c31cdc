#!/bin/bash
# Exports further outputs of a finished world.
# Usage, with the arguments of `worldfarm export`:
#   sbatch jobs/export.sbatch big --formats geotiff
#SBATCH --job-name=worldfarm-export
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --time=02:00:00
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
exec "$worldfarm" supervise "${launcher[@]}" -- export "$@"
