#!/usr/bin/env bash
# Under the shortest time limit, every job completes a round or an output.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --rounds 2 --out reference
expect_exit 75 worldfarm run "${small_world[@]}" --rounds 2 --time-limit 0.001s --out a
for _ in {1..9}; do
  previous_progress=$(get_info a progress)
  if worldfarm resume a --time-limit 0.001s 2>stderr.txt; then break; fi
  progress=$(get_info a progress)
  ((progress > previous_progress))
  assert_info a 'done' false
done
assert_same_world reference a
