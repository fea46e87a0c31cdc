#!/usr/bin/env bash
# An SBATCH_* variable applies only where submit has no value. The test adds the partition short.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

export SBATCH_ACCOUNT=inherited SBATCH_PARTITION=short SBATCH_TIMELIMIT=1 SBATCH_JOB_NAME=inherited
export SBATCH_NO_REQUEUE=1 SBATCH_ARRAY_INX=5-9 SBATCH_MEM_PER_CPU=7 SBATCH_SIGNAL=TERM@10
export SBATCH_OUTPUT=inherited.log SBATCH_ERROR=inherited.err SBATCH_OPEN_MODE=truncate

job_id=$(submit_job run --size 32x16 --out explicit --slurm.account explicit --slurm.partition test \
  --slurm.time 1h --slurm.memory 900 --slurm.options='--hold,--comment text')
for expected in Account=explicit Partition=test TimeLimit=01:00:00 JobName=worldfarm-explicit \
  Requeue=1 MinMemoryNode=900M Comment=text "StdErr=$PWD/explicit/slurm-$job_id.log"; do
  assert_equal "$(get_job_field "$job_id" "${expected%%=*}")" "${expected#*=}"
done
assert_equal "$(squeue -h -r -o %i)" "$job_id"

# The time limit shows which partition the job was sized for.
job_id=$(submit_job run --size 32x16 --out inherited --slurm.options=--hold)
assert_equal "$(squeue -h -j "$job_id" -o '%a %P %l')" 'inherited short 5:00'
job_id=$(SBATCH_PARTITION='test' submit_job run --size 32x16 --out option --slurm.partition test \
  --slurm.options='--hold,-p short')
assert_equal "$(squeue -h -j "$job_id" -o '%P %l')" 'short 5:00'

job_id=$(submit_job farm --size 32x16 --seeds 1..4 --out library --slurm.tasks 2 --slurm.options=--hold)
assert_equal "$(squeue -h -r -j "$job_id" -o %K | sort | xargs)" '1 2'
