#!/usr/bin/env bash
# A model 1 library can be regenerated and extended, unless its worlds are refined.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

relabel_as_model_1() {
  convert_to_format_1 library
  sed -i -E 's/("model": |model = )[0-9]+/\11/' library/library.json
}

run_farm --seeds 1 --store stats --out library
expected=$(get_digest library --seed 1)
relabel_as_model_1
assert_equal "$(get_digest library --seed 1)" "$expected"
run_farm --seeds 2 --out library
assert_equal "$(list_seeds library --all)" '[1,2]'

rm -r library
worldfarm farm --base 16x16 --size 32x32 --seeds 1 --out library
relabel_as_model_1
capture_output 2 worldfarm farm --seeds 2 --out library
assert_output_contains 'another release'
