#!/usr/bin/env bash
# A directory with reserved names but no library.json is rejected and left unchanged.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

mkdir foreign
echo 'user data' >foreign/index.sqlite
capture_output 2 run_farm --seeds 1..300 --out foreign
assert_output_contains 'contains index.sqlite'
assert_equal "$(cat foreign/*)" 'user data'

run_farm --seeds 1..2 --out library
rm library/library.json
capture_output 2 run_farm --seeds 1..3 --land 70 --out library
assert_output_contains 'contains shards but no library.json'
