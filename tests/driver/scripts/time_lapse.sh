#!/usr/bin/env bash
# A stop and a change of the rank count do not change the time-lapse.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

animation=("${small_world[@]}" --rounds 8 --time-lapse)
expect_exit 0 worldfarm run "${animation[@]}" --out a
expect_exit 75 mpirun -n 2 worldfarm run "${animation[@]}" --stop-after 3 --out b
expect_exit 0 worldfarm resume b
cmp a/time-lapse.gif b/time-lapse.gif
