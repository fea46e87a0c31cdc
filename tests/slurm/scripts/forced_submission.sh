#!/usr/bin/env bash
# Under --force, the old world remains until the submitted job has generated the new one.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

worldfarm run --size 32x16 --seed 1 --formats map --out parent
worldfarm run --size 32x16 --seed 2 --formats map --out old

# check_replacement NAME ARGUMENT...
check_replacement() {
  worldfarm "${@:2}" --out "reference-$1"
  cp -a old "$1"
  assert_status 1 worldfarm submit "${@:2}" --force --out "$1" --slurm.options=--gres=gpu:9
  diff -r -x .worldfarm-lock old "$1"

  local job_id
  job_id=$(submit_job "${@:2}" --force --out "$1" --slurm.options=--hold)
  diff -r -x .worldfarm-lock -x '*.sbatch' -x 'job-*.toml' old "$1"
  scontrol release "$job_id"
}
check_replacement run run --size 32x16 --seed 3 --formats map
check_replacement refined refine parent --size 64x32
check_replacement continued resume parent --rounds 40
wait_for_empty_queue

for name in run refined continued; do
  assert_equal "$(get_digest "$name")" "$(get_digest "reference-$name")"
done
