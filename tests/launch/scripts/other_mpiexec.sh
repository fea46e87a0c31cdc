#!/usr/bin/env bash
# A launcher's rank count is checked against the communicator's. The launcher's variables are mocked.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

farm=(worldfarm farm --size 32x16 --rounds 2 --seeds 1..2 --out library)
export OMPI_MCA_ess_singleton_isolated=1

# MPICH's and Intel MPI's mpiexec. Open MPI ignores these variables, and starts as a single rank.
for rank in 0 2; do
  assert_status 2 env PMI_RANK=$rank PMI_SIZE=3 "${farm[@]}" 2>../errors
  grep 'PMI_SIZE=3.*slurm\.launcher' ../errors
done
assert_no_output ls -A

PMI_RANK=0 PMI_SIZE=1 "${farm[@]}"
