#!/bin/bash
# One world, however many allocations it takes.
# It takes the arguments of `worldfarm run`:
#   sbatch jobs/run.sbatch big.toml --out big
#SBATCH --job-name=worldfarm-run
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --output=slurm-%j.log
#SBATCH --open-mode=append
set -eo pipefail

# Your site: load its modules here, and say where worldfarm is and what starts its ranks.
worldfarm=worldfarm
launcher=(srun --mpi=pmix --kill-on-bad-exit=1)

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}
# supervise passes the time limit's warning on to the ranks, and requeues a job that stopped cleanly.
exec "$worldfarm" supervise "${launcher[@]}" -- run "$@"
