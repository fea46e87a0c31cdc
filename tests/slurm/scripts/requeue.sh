#!/usr/bin/env bash
# A job that receives USR1 requeues itself, and ends with the digest of an uninterrupted run.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

world=(--size 64x32 --rounds 10000 --seed 5 --formats map)
worldfarm run "${world[@]}" --checkpoint.every never --out reference
job_id=$(submit_template run "${world[@]}" --out "$PWD/queued")
wait_until is_past_round queued 0
# One rank is paused until its next poll of the stop file is due, so the run cannot finish first.
rank_pid=$(get_rank_pid "$PWD/queued")
kill -STOP "$rank_pid"
scancel --batch --signal=USR1 "$job_id"
wait_until test -e "queued/.stop-$job_id"
sleep 1
kill -CONT "$rank_pid"
wait_for_empty_queue
assert_equal "$(get_digest queued)" "$(get_digest reference)"
assert_equal "$(get_job_result "$job_id")" 'JobState=COMPLETED Restarts=1 ExitCode=0:0'
grep -F 'Requeueing job' "slurm-$job_id.log"
