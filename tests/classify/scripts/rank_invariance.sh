#!/usr/bin/env bash
# One rank and six ranks give the same digest, statistics and Freeciv scenario.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

for rank_count in 1 6; do
  mpirun -n "$rank_count" worldfarm run --size 64x96 --seed 5 --land 50 --extended true \
    --formats freeciv --out "$rank_count"
  worldfarm info "$rank_count" | jq -e '.statistics' > "statistics-$rank_count.json"
done
assert_equal "$(get_digest 1)" "$(get_digest 6)"
cmp statistics-1.json statistics-6.json
cmp 1/world.sav 6/world.sav
