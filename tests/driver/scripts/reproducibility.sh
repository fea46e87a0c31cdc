#!/usr/bin/env bash
# Ranks, threads, instruction sets and stops do not change a world.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

seed=$1 topology=$2 wrap=$3
first_instruction_set=$4 second_instruction_set=$5
first_rank_count=$6 second_rank_count=$7 thread_count=$8

# The map is just large enough to be divided among threads.
world=(--seed "$seed" --size 150x140 --rounds 60 --map.pixels 300)
world+=(--topology "$topology" --wrap "$wrap")
expect_exit 0 worldfarm run "${world[@]}" --out serial

WORLDFARM_VECTORS=$first_instruction_set \
  expect_exit 0 mpirun -n "$first_rank_count" worldfarm run "${world[@]}" --out ranks
assert_same_world serial ranks

threads=(--threads "$thread_count")
WORLDFARM_VECTORS=$second_instruction_set \
  expect_exit 75 worldfarm run "${world[@]}" "${threads[@]}" --stop-after 13 --out stops
expect_exit 75 mpirun -n "$second_rank_count" worldfarm resume stops "${threads[@]}" --stop-after 22
WORLDFARM_VECTORS=$second_instruction_set expect_exit 0 worldfarm resume stops "${threads[@]}"
assert_same_world serial stops
