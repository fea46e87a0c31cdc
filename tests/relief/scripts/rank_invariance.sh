#!/usr/bin/env bash
# The relief method $1 gives the same digest on one to five ranks.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

method=$1
case $method in
  diamond-square) grid=(--topology square --wrap xy) ;;
  averaging) grid=(--topology iso --wrap none) ;;
  blend) grid=(--topology iso-hex --wrap xy) ;;
  *) grid=(--topology hex --wrap x) ;;
esac
for rank_count in 1 2 3 4 5; do
  mpirun -n "$rank_count" worldfarm run --relief.method "$method" "${grid[@]}" --size 210x102 \
    --rounds 0 --seed 3 --formats '' --out "$rank_count"
  assert_equal "$(get_digest "$rank_count")" "$(get_digest 1)"
done
