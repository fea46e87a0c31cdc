#!/usr/bin/env bash
# A dry run prints a script within the partition's limits, and neither writes nor submits.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

scontrol update PartitionName=test MaxTime=30
cat >../site.toml <<'TOML'
[slurm]
partition = "test"
modules = ["gcc/12", "a b"]
TOML
dry_run=(worldfarm submit run --size 16384x8192 --checkpoint.every 10min --out big)
dry_run+=(--site ../site.toml --dry-run)

"${dry_run[@]}" >../script
sbatch --test-only ../script
grep -x -- '#SBATCH --nodes=2' ../script
grep -x -- '#SBATCH --ntasks-per-node=8' ../script
grep -x -- '#SBATCH --time=00:30:00' ../script
grep -x "module load 'a b'" ../script
grep -F -- --checkpoint.every ../script
assert_status 1 grep -E -- '--dry-run|Usage' ../script

assert_status 2 "${dry_run[@]}" --slurm.time 1h 2>../errors
grep -F 'at most 30min' ../errors
assert_status 2 "${dry_run[@]}" --slurm.partition none 2>../errors
grep -F 'no partition none' ../errors
assert_no_output ls -A
assert_no_output squeue -h
