#!/usr/bin/env bash
# sinfo abbreviates 1024 as 1K by default. The test adds the partition large, with MaxNodes=1024.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

job_id=$(submit_job run --size 32x16 --out world --slurm.partition large "${two_nodes[@]}" \
  --slurm.options=--hold)
assert_equal "$(squeue -h -j "$job_id" -o '%P %D')" 'large 2'
