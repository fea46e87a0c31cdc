#!/usr/bin/env bash
# A job that fails or makes no progress is not requeued.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

idle_job_id=$(submit_job run "${long_run[@]}" --stop-after 0 --out idle "${two_nodes[@]}")
failing_job_id=$(submit_template run missing.toml --out failing)
wait_for_empty_queue

assert_equal "$(get_job_result "$idle_job_id")" 'JobState=FAILED Restarts=0 ExitCode=75:0'
grep -F 'no progress' "idle/slurm-$idle_job_id.log"
assert_equal "$(get_job_result "$failing_job_id" | cut -d' ' -f1,2)" 'JobState=FAILED Restarts=0'
grep -F missing.toml "slurm-$failing_job_id.log"
