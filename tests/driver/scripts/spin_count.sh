#!/usr/bin/env bash
# The program lowers libgomp's spin count, except in Slurm or if the user has set a wait policy.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

unset GOMP_SPINCOUNT OMP_WAIT_POLICY SLURM_JOB_ID
export OMP_DISPLAY_ENV=verbose
run=(worldfarm run "${small_world[@]}" --rounds 1 --formats '')

expect_exit 0 "${run[@]}" --out default
grep -q GOMP_SPINCOUNT stderr.txt || skip_test 'the OpenMP runtime is not libgomp'
expect_stderr "GOMP_SPINCOUNT = '500'"
expect_exit 0 env GOMP_SPINCOUNT=77 "${run[@]}" --out explicit
expect_stderr "GOMP_SPINCOUNT = '77'"
expect_exit 0 env OMP_WAIT_POLICY=passive "${run[@]}" --out passive
expect_stderr "GOMP_SPINCOUNT = '0'"
expect_exit 0 env SLURM_JOB_ID=1 "${run[@]}" --out slurm
assert_not_equal "$(sed -n 's/.*GOMP_SPINCOUNT = //p' stderr.txt)" "'500'"
