#!/usr/bin/env bash
# A canceled job is not requeued, and another job can resume its run.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

job_id=$(submit_job run "${long_run[@]}" --out world "${two_nodes[@]}")
wait_until is_past_round world 0
scancel "$job_id"
wait_for_empty_queue
assert_equal "$(get_job_result "$job_id" | cut -d' ' -f1,2)" 'JobState=CANCELLED Restarts=0'

round=$(worldfarm info world | jq -e .round)
submit_template resume world
wait_until is_past_round world "$round"
