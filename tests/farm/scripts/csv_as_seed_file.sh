#!/usr/bin/env bash
# The output of `find --csv` is a seed file for another farm, with no loss of digits.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

run_farm --seeds 5,9007199254740991,2 --out first
worldfarm find first --csv >best.csv
run_farm --seeds best.csv --land 50 --out second
assert_equal "$(worldfarm find second --csv --columns seed --desc)" $'seed\n"\'9007199254740991"\n5\n2'
