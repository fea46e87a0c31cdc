#!/usr/bin/env bash
# Runs the shell blocks of the tutorial in docs/libraries.md, and checks their results.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

fence=$'\x60\x60\x60'
sed -n '/^## From a thousand seeds/,/^## [^F]/p' "$WORLDFARM_SOURCE/docs/libraries.md" |
  sed -n "/^${fence}sh/,/^$fence\$/p" | grep -v "^$fence" >tutorial.sh
seed= # set by the tutorial
# shellcheck source=/dev/null
source tutorial.sh

assert_equal "$(dump_catalog library | jq length)" 1000
worldfarm info library --seed "$seed" |
  jq -e '.statistics | .continents >= 5 and .continents <= 8 and .fairness >= 0.9'
for output in game/world.sav best.png poster/map.png; do test -s "$output"; done
worldfarm info poster | jq -e ".settings.seed == $seed and .settings.size == \"1536x768\""
