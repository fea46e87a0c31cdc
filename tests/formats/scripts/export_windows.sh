#!/usr/bin/env bash
# Exports windows of a world and of its refinement to cut/, fine/ and corner/.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

worldfarm run --size 72x36 --seed 1 --rounds 4 --formats asc --out a
worldfarm export a --window 18,6,36,18 --formats geotiff,raw --out cut
test -f cut/elevation-36x18.r16
worldfarm refine a --window 18,6,36,18 --size 72x36 --formats asc --out refined
worldfarm export refined --formats geotiff --out fine
worldfarm export refined --window 36,12,36,24 --formats geotiff --out corner
