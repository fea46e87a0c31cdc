#!/usr/bin/env bash
# A submission that sbatch rejects leaves every directory as it was.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

worldfarm run --size 32x16 --seed 1 --formats map --out finished
submit_job export finished --formats elevation --slurm.options=--hold
mkdir empty scripts
cp "$template_directory/run.sbatch" scripts
list_files() { find . -type f ! -name .worldfarm-lock -exec md5sum {} + -o -type d -print | sort; }
list_files >../before

reject() {
  assert_status 1 worldfarm submit "$@" --slurm.options=--gres=gpu:9 2>../errors
  grep -F 'sbatch rejected' ../errors
  list_files | diff ../before -
}
for directory in new/nested empty scripts; do
  reject run --size 32x16 --out "$directory"
  reject refine finished --size 64x32 --out "$directory"
  reject resume finished --rounds 40 --out "$directory"
  reject export finished --out "$directory"
  reject farm --size 32x16 --seeds 1..4 --out "$directory"
done
reject run --size 32x16 --seed 1 --formats map --out finished
reject export finished --formats map
assert_no_output ls -A empty
