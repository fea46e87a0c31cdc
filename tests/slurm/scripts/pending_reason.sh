#!/usr/bin/env bash
# submit shows why a job is pending, and the remedy. The test adds the partition down.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

scontrol update PartitionName=test MaxTime=30
worldfarm submit run --size 32x16 --out long --slurm.options=--time=60 >summary
grep -x 'It is pending: PartitionTimeLimit' summary
grep -E 'scancel 1, .* shorter --slurm.time' summary

SQUEUE_PARTITION=other worldfarm submit farm --size 32x16 --seeds 1..4 --out library \
  --slurm.partition down --slurm.tasks 2 >summary
grep -x 'It is pending: PartitionDown' summary
grep -F 'another --slurm.partition' summary

worldfarm submit run --size 32x16 --out started >summary
assert_status 1 grep pending summary
