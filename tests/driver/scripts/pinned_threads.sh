#!/usr/bin/env bash
# A run warns if a rank has more threads than its affinity mask has cores.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

(($(nproc --all) > 1)) || skip_test 'this machine has one core'
core=$(taskset -cp $$ | grep -oE '[0-9]+$')
expect_exit 0 taskset -c "$core" worldfarm run "${small_world[@]}" --threads 2 --out a
expect_stderr 'pinned to one core'
