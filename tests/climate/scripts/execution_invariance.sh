#!/usr/bin/env bash
# A world keeps its digest when it is run through the command prefix in the arguments.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

settings=(--seed 5 --size 220x380 --topology iso-hex --wrap xy --rounds 0 --formats elevation)
worldfarm run "${settings[@]}" --out reference
"$@" worldfarm run "${settings[@]}" --out variant
assert_equal "$(get_digest variant)" "$(get_digest reference)"
