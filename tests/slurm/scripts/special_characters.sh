#!/usr/bin/env bash
# Characters that are special to bash or sbatch reach the job unchanged.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

special=$'-a b\'c"d $(touch ran) `touch ran` %j \\ #\n#SBATCH --nodes=9'
percent_job_id=$(submit_job run --size 32x16 --formats map --out 100%j)
mkdir -- "$special"
cd -- "$special"
job_id=$(submit_job run --size 32x16 --name="$special" --out="$special" --stop-after 20 \
  "${two_nodes[@]}" --slurm.options="--comment=it's \"\$x\", \\ #1")
seed_line=$(grep '^seed' "./$special/manifest.toml")
wait_for_empty_queue

assert_equal "$(worldfarm info "./$special" | jq -r .settings.name)" "$special"
[[ -s ./$special/slurm.log ]]
[[ -s ../100%j/slurm-$percent_job_id.log ]]
grep -qx "$seed_line" "./$special/manifest.toml"
assert_equal "$(scontrol show job "$job_id" | grep -o 'Comment=.*\S')" "Comment=it's \"\$x\",\\ #1"
assert_equal "$(get_job_result "$job_id")" 'JobState=COMPLETED Restarts=1 ExitCode=0:0'
assert_no_output find .. -name ran
