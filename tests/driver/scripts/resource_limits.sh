#!/usr/bin/env bash
# A run that exceeds the memory or the checkpoint volume is rejected before it writes anything.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 2 worldfarm run --size 1000000x1000000 --out a
expect_stderr memory
expect_exit 2 worldfarm run --size 1024x1024 --rounds 9000000 --out a
expect_stderr 'checkpoint.every 5min'
expect_exit 2 worldfarm run --checkpoint.every sometimes --out a
expect_stderr never
[[ ! -e a ]]

worldfarm run --size 8192x4096 --dry-run >estimate
grep -F -- '--base 1024x512' estimate
