#!/usr/bin/env bash
# submit resume sizes and runs its job with the checkpoint interval of the run.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

scancel "$(submit_job run --size 16384x8192 --checkpoint.every 5min --out big --slurm.options=--hold)"
# The time limit depends on the file system's measured rate, so it varies between two commands.
get_limit_minutes() {
  worldfarm submit resume big --dry-run "$@" |
    awk -F '[=:]' '/^#SBATCH --time=/ { print $2 * 60 + $3 }'
}
recorded_minutes=$(get_limit_minutes)
explicit_minutes=$(get_limit_minutes --checkpoint.every 5min)
frequent_minutes=$(get_limit_minutes --checkpoint.every 2)
echo "time limits: $recorded_minutes, $explicit_minutes and $frequent_minutes minutes"
test $((recorded_minutes - explicit_minutes)) -lt $((frequent_minutes - recorded_minutes))

assert_status 75 worldfarm run "${long_run[@]}" --checkpoint.every 5min --stop-after 5 --out world
submit_job resume world
wait_until is_past_round world 5
# The rank has saved no round when it is killed. scancel would let it checkpoint first.
kill -KILL "$(get_rank_pid "$PWD/world")"
wait_for_empty_queue
assert_equal "$(worldfarm info world | jq .round)" 5
