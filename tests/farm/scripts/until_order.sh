#!/usr/bin/env bash
# --until keeps the first matching worlds in seed order, on any number of workers.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

farm=(worldfarm farm "${tiny_world[@]}" --seeds '70, 1..1000000000000' --keep 'seed % 7 = 0' --until 4)
"${farm[@]}" --out serial
"${farm[@]}" --threads 5 --out threads
mpirun -n 4 "${farm[@]}" --out ranks
mpirun -n 3 "${farm[@]}" --group 1 --out groups
for task in 2 1; do "${farm[@]}" --share "$task/2" --out shares; done
"${farm[@]}" --until 2 --out extended
"${farm[@]}" --out extended
assert_same_catalog serial threads ranks groups shares extended
assert_equal "$(list_seeds serial)" '[7,14,21,70]'
assert_equal "$(dump_catalog serial | jq length)" 22
