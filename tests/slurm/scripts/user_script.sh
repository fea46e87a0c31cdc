#!/usr/bin/env bash
# submit overwrites a script that it generated, but not a user's script of the same name.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

mkdir world
cp "$template_directory/run.sbatch" world
for _ in 1 2; do
  submit_job run --size 32x16 --formats '' --out world
  wait_for_empty_queue
done
cmp "$template_directory/run.sbatch" world/run.sbatch
get_digest world
assert_equal "$(LC_ALL=C ls world/*.sbatch)" $'world/run-2.sbatch\nworld/run.sbatch'
