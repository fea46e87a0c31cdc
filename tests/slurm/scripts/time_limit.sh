#!/usr/bin/env bash
# A job whose current step outlasts its time limit is requeued, if it has saved any work.
# Slurm checks the limits every 30 s, so all cases run at once.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

# Stalls the commit of the file $1 in the job's first allocation.
write_program ../stall <<'BASH'
[[ $SLURM_RESTART_COUNT ]] || stall=(env "LD_PRELOAD=$STALL_RENAME_LIBRARY" "STALLED_FILENAME=$1")
ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 exec "${stall[@]}" "${@:2}"
BASH
stall=$(realpath ../stall)
srun="srun --mpi=pmix $stall"
world=(--size 32x16 --seed 3)
worldfarm run "${world[@]}" --formats '' --out reference
cp -r reference exported

declare -A job_ids
job_ids[srun]=$(submit_job run "${world[@]}" --out srun --slurm.launcher "$srun world.h5")
job_ids[mpirun]=$(submit_job run "${world[@]}" --out mpirun --slurm.launcher "mpirun $stall world.h5")
job_ids[exported]=$(submit_job export exported --formats elevation,map --threads 1 \
  --slurm.launcher "$srun map.png")
job_ids[canceled]=$(submit_job run "${world[@]}" --out canceled --slurm.launcher "$srun world.h5")
job_ids[unsaved]=$(submit_job run "${world[@]}" --checkpoint.every never --out unsaved \
  --slurm.launcher "$srun world.h5")
for name in "${!job_ids[@]}"; do
  wait_until grep -qs 'rename is stalled' "$name/slurm-${job_ids[$name]}.log"
  scancel --batch --signal=USR1 "${job_ids[$name]}"
  scontrol update job="${job_ids[$name]}" EndTime=now+3
done
scancel "${job_ids[canceled]}"
wait_for_empty_queue

for name in srun mpirun exported; do
  assert_equal "$(get_job_result "${job_ids[$name]}")" 'JobState=COMPLETED Restarts=1 ExitCode=0:0'
  assert_equal "$(get_digest "$name")" "$(get_digest reference)"
  grep -F 'Requeueing job' "$name"/slurm-*.log
  assert_no_output find "$name" -name '.stop*'
done
grep -F 'reached its time limit' srun/slurm-*.log
[[ -s exported/map.png ]]
assert_equal "$(get_job_result "${job_ids[canceled]}" | cut -d' ' -f1,2)" 'JobState=CANCELLED Restarts=0'
assert_equal "$(get_job_result "${job_ids[unsaved]}" | cut -d' ' -f1,2)" 'JobState=TIMEOUT Restarts=0'
grep -F 'no progress' unsaved/slurm-*.log
