#!/usr/bin/env bash
# A farm that runs as a job array produces the same catalog as a single process.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

cat >farm.toml <<'TOML'
size = "32x16"
[sweep]
land = [30, 50]
[slurm]
tasks = 3
cpus-per-rank = 1
TOML
farm=(farm.toml --seeds 1..20 --keep 'seed % 4 > 0')
worldfarm farm "${farm[@]}" --out reference
submit_job farm "${farm[@]}" --out array
wait_for_empty_queue

for library in reference array; do
  worldfarm find "$library" --json --limit 100 | jq -S 'sort_by(.seed, .land)' >"$library.json"
done
diff reference.json array.json
assert_equal "$(jq length array.json)" 30
logs=(array/slurm-*.log)
assert_equal "${#logs[@]}" 3
