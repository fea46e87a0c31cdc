#!/usr/bin/env bash
# jobs/farm.sbatch generates every seed with any array that it does not reject.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

accepted_arrays=('2,4' 0-6:3 5-7%2 9 '1-3:2,4,7')
# submit_array INDICES
submit_array() {
  sbatch --parsable --array="$1" --cpus-per-task=1 "$template_directory/farm.sbatch" \
    --size 32x16 --rounds 10 --formats '' --seeds 1..12 --out "library-$1"
}
for array in "${accepted_arrays[@]}"; do submit_array "$array"; done
rejected_job_id=$(submit_array 1,2,5)
wait_for_empty_queue

for array in "${accepted_arrays[@]}"; do
  assert_equal "$(worldfarm find "library-$array" --json --limit 100 | jq -c 'map(.seed) | sort')" \
    '[1,2,3,4,5,6,7,8,9,10,11,12]'
done
for task in 1 2 5; do
  assert_equal "$(get_job_result "${rejected_job_id}_$task")" 'JobState=FAILED Restarts=0 ExitCode=2:0'
  grep -F 'use --array=1-3' "slurm-${rejected_job_id}_$task.log"
done
[[ ! -e library-1,2,5 ]]
