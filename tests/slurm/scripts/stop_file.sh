#!/usr/bin/env bash
# Every command stops under a launcher that dies of USR1, forwards nothing and exports no variable.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

write_program ../launcher <<'BASH'
exec env --default-signal=USR1 -u WORLDFARM_STOP_FILE -u WORLDFARM_STOP_MARK \
  bash -c 'srun --mpi=pmix "$@"; exit' - "$@"
BASH
launcher=(--slurm.launcher "$(realpath ../launcher)" --slurm.cpus-per-rank 1)
worldfarm run --size 32x16 --seed 1 --formats '' --out small

# stop_and_cancel JOB_ID: the job stops on USR1 and requeues itself.
stop_and_cancel() {
  scancel --batch --signal=USR1 "$1"
  wait_until has_requeued "$1"
  scancel "$1"
}

job_id=$(submit_job run "${long_run[@]}" --out world "${two_nodes[@]}" "${launcher[@]}")
wait_until is_past_round world 0
stop_and_cancel "$job_id"
grep -F 'Stopped after round' "world/slurm-$job_id.log"

# Neither this job's nor another job's stale stop file stops it.
round=$(worldfarm info world | jq -e .round)
touch "world/.stop-$job_id" "world/.stop-$((job_id + 1))"
assert_equal "$(submit_job resume world "${launcher[@]}")" $((++job_id))
wait_until is_past_round world "$round"
stop_and_cancel "$job_id"
grep -F 'Stopped after round' "world/slurm-$job_id.log"

job_id=$(submit_job farm --size 32x16 --seeds 1..20000 --formats '' --out library --slurm.tasks 1 \
  "${two_nodes[@]}" "${launcher[@]}")
has_rows() { [[ $(worldfarm find library --json 2>/dev/null) == *seed* ]]; }
wait_until has_rows
stop_and_cancel "${job_id}_1"

# These two would finish too soon, so their launcher waits for the stop request.
write_program ../waiting-launcher <<'BASH'
echo waiting
until [[ -e $WORLDFARM_STOP_FILE ]]; do sleep 0.05; done
exec "$(dirname "$0")/launcher" "$@"
BASH
launcher[1]=$(realpath ../waiting-launcher)
refine_job_id=$(submit_job refine small --size 64x32 --out refined "${launcher[@]}")
export_job_id=$(submit_job export small --formats map --out exported "${launcher[@]}")
wait_until grep -qs waiting "refined/slurm-$refine_job_id.log"
wait_until grep -qs waiting "exported/slurm-$export_job_id.log"
scancel --batch --signal=USR1 "$refine_job_id" "$export_job_id"
wait_until grep -qs 'Stopped after round' "refined/slurm-$refine_job_id.log"
wait_until grep -qs 'Stopped. The same command' "exported/slurm-$export_job_id.log"
[[ ! -e refined/world.h5 && ! -e exported/map.png ]]
