#!/usr/bin/env bash
# Under mpirun, a rank of two threads may use more than one core.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

# The tests' environment disables binding. Open MPI's default binds one or two ranks to a core each.
unset OMPI_MCA_hwloc_base_binding_policy OMPI_MCA_rmaps_base_oversubscribe
write_program ../report-cpus <<'BASH'
echo "threads $OMP_NUM_THREADS, CPUs $(env -u OMP_NUM_THREADS nproc), step ${SRUN_CPUS_PER_TASK:-whole}"
exec "$@"
BASH
options=(--size 32x16 --slurm.launcher "mpirun $(realpath ../report-cpus)" --slurm.cpus-per-rank 2)
submit_job run "${options[@]}" --out world
submit_job farm "${options[@]}" --seeds 1..4 --out library
wait_for_empty_queue

for directory in world library; do
  assert_equal "$(grep ^threads "$directory"/slurm-*.log)" \
    "threads 2, CPUs $(env -u OMP_NUM_THREADS nproc), step whole"
done
get_digest world
assert_equal "$(worldfarm find library --json | jq length)" 4
