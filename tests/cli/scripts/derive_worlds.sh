#!/usr/bin/env bash
# Continuing or refining a finished world equals generating the result directly.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

common=(--seed 3 --formats map)
worldfarm run --size 32x16 "${common[@]}" --out small

worldfarm resume small --rounds 40 --out continued
worldfarm run --size 32x16 --rounds 40 "${common[@]}" --out direct
assert_equal "$(get_digest continued)" "$(get_digest direct)"

worldfarm refine small --size 64x32 --out refined
worldfarm run --base 32x16 --size 64x32 "${common[@]}" --out from-base
assert_equal "$(get_digest refined)" "$(get_digest from-base)"

worldfarm export refined --formats elevation --window 8,4,20,16 --out window
file window/elevation.png | grep -F '20 x 16'
