#!/usr/bin/env bash
# Importing elevation.png is lossless and rank-independent, and later commands do not need it.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

mv elevation.png in.png
import=(--relief.method import --seed 1 --formats elevation)
worldfarm run "${import[@]}" --relief.file in.png --rounds 0 --out one
compare -metric AE in.png one/elevation.png null:
worldfarm run "${import[@]}" --relief.file one/world.h5 --rounds 0 --out again
compare -metric AE in.png again/elevation.png null:

worldfarm run "${import[@]}" --relief.file in.png --rounds 4 --topology hex --out hex
assert_status 75 mpirun -n 3 worldfarm run "${import[@]}" --relief.file in.png --rounds 4 \
  --topology hex --stop-after 2 --out three
rm in.png
worldfarm resume three
assert_equal "$(get_digest three)" "$(get_digest hex)"
worldfarm export one --formats asc
worldfarm refine one --size 192x96 --out fine
