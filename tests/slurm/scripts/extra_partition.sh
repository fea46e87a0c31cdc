#!/usr/bin/env bash
# LOCAL_SLURM_EXTRA can add a partition. The test sets it before the cluster starts.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

assert_equal "$(srun -p long printenv SLURM_JOB_PARTITION)" long
