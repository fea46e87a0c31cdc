#!/usr/bin/env bash
# Threads, ranks, array tasks and rank groups produce the same catalog for a sweep.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

cat >sweep.toml <<'TOML'
keep = ['seed % 3 IN (0, 1)']
[sweep]
land = [25, 50]
topology = ['square', 'hex']
TOML
farm=(worldfarm farm sweep.toml "${tiny_world[@]}" --seeds 1..5)
"${farm[@]}" --out serial
"${farm[@]}" --threads 3 --out threads
mpirun -n 3 "${farm[@]}" --threads 2 --out ranks
pids=()
for task in 1 2 3; do
  "${farm[@]}" --share "$task/3" --out shares &
  pids+=("$!")
done
for pid in "${pids[@]}"; do wait "$pid"; done
mpirun -n 5 "${farm[@]}" --group 2 --out groups
assert_same_catalog serial threads ranks shares groups

# No array task duplicates another's row.
shares_bytes=$(cat shares/shards/*.rows | wc -c)
serial_bytes=$(cat serial/shards/*.rows | wc -c)
assert_equal "$shares_bytes" "$serial_bytes"

assert_equal "$(get_digest groups --id 13)" "$(get_digest serial --id 13)"
# Only the kept worlds, 3 seeds of 4 variants, retain their run directories.
assert_equal "$(find groups/worlds -mindepth 1 -maxdepth 1 | wc -l)" 12
assert_equal "$(worldfarm find serial --where "seed = 3 AND land = 25 AND topology = 'HEX'" \
  --csv --columns id,land,topology)" $'id,land,topology\n13,25,"hex"'
capture_output 2 worldfarm info serial --seed 3
assert_output_contains '--id, from 12 to 15'
