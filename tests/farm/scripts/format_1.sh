#!/usr/bin/env bash
# The sample library of format 1 can be listed, exported and refined.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

cp -r "$WORLDFARM_SOURCE/tests/farm/format-1" library
assert_equal "$(get_digest library --id 5)" "$(worldfarm find library --json | jq -r '.[].digest')"
worldfarm export library --id 5 --out exported
test -s exported/world.sav
worldfarm refine library --id 5 --size 32x32 --out refined
worldfarm find library --sheet sheet.png
assert_equal "$(worldfarm find library --all --csv --columns id,seed,land,kept)" \
  $'id,seed,land,kept\n4,2,30,0\n5,2,50,1'
