#!/usr/bin/env bash
# Exports the scenario $1 for the civ1 ruleset with a map, plays it, and prints its statistics.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

scenario=$1
worldfarm export "$scenario" --formats freeciv,map --freeciv.ruleset civ1 --freeciv.players 4 --out w
test -s w/map.png
freeciv-check w/world.sav 1 4
worldfarm info "$scenario"
