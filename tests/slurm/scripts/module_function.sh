#!/usr/bin/env bash
# A job inherits the exported `module` function of the shell that submits it.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/slurm/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/slurm/scripts/helpers.sh"

# shellcheck disable=SC2317 # The job script calls it.
module() { echo "module $*"; }
export -f module
submit_job run --size 32x16 --slurm.modules gcc --out world
wait_for_empty_queue
assert_equal "$(grep ^module world/slurm-*.log)" 'module load gcc'
[[ -s world/world.h5 ]]
