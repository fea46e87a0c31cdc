#!/usr/bin/env bash
# A job is requeued despite SQUEUE_* and similar variables, and despite failed Slurm commands.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

# Each mock fails its first FAILURE_COUNT calls in a job.
for command in squeue scontrol; do
  write_program "../mocks/$command" <<BASH
if [[ \$SLURM_JOB_ID ]]; then
  echo >>"$PWD/$command-\$SLURM_JOB_ID.calls"
  ((\$(wc -l <"$PWD/$command-\$SLURM_JOB_ID.calls") > FAILURE_COUNT)) || exit 1
fi
exec $(command -v "$command") "\$@"
BASH
done
mock_path=$(realpath ../mocks):$PATH
world=(--size 32x16 --rounds 30 --seed 1 --formats '' --stop-after 20)

job_ids=(
  "$(SQUEUE_PARTITION=other SQUEUE_STATES=PD SQUEUE_NAMES=other SINFO_PARTITION=other \
    SINFO_FORMAT=%a SCONTROL_FEDERATION=1 SCANCEL_STATE=PD submit_job run "${world[@]}" --out variables)"
  "$(PATH=$mock_path FAILURE_COUNT=1 submit_job run "${world[@]}" --out one-failure)"
  "$(PATH=$mock_path FAILURE_COUNT=3 submit_job run "${world[@]}" --out three-failures)"
)
canceled_job_id=$(PATH=$mock_path FAILURE_COUNT=2 submit_job run "${long_run[@]}" --out canceled)
wait_until is_past_round canceled 0
scancel "$canceled_job_id"

# This job's squeue never succeeds, so it cannot tell that it has been canceled.
write_program ../broken/squeue <<<'exit 1'
uninformed_job_id=$(PATH=$(realpath ../broken):$PATH submit_template run "${long_run[@]}" --out uninformed)
wait_until is_past_round uninformed 0
scancel "$uninformed_job_id"
wait_for_empty_queue

for job_id in "${job_ids[@]}"; do
  assert_equal "$(get_job_result "$job_id")" 'JobState=COMPLETED Restarts=1 ExitCode=0:0'
done
for job_id in "$canceled_job_id" "$uninformed_job_id"; do
  assert_equal "$(get_job_result "$job_id" | cut -d' ' -f1,2)" 'JobState=CANCELLED Restarts=0'
done
