#!/usr/bin/env bash
# Submitted refine, resume and export commands give the same results as local ones.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

worldfarm run --size 32x16 --seed 2 --formats map --out small
worldfarm refine small --size 64x32 --out refined
worldfarm resume small --rounds 40 --out continued
submit_job refine small --size 64x32 --out queued-refined --slurm.launcher mpirun "${two_nodes[@]}"
submit_job resume small --rounds 40 --out queued-continued
submit_job export refined --formats elevation
wait_for_empty_queue

assert_equal "$(get_digest queued-refined)" "$(get_digest refined)"
assert_equal "$(get_digest queued-continued)" "$(get_digest continued)"
[[ -s refined/elevation.png ]]
