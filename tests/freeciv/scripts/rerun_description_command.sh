#!/usr/bin/env bash
# The command in a scenario's description reproduces the scenario.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

worldfarm run --size 32x32 --land 41 --name "Ann's" --formats freeciv --out a
command_line=$(sed -n 's/^description=.*again:\\n\(.*\)"$/\1/p' a/world.sav | sed 's/\\"/"/g')
[[ $command_line == "worldfarm run "* ]] || fail "no command in the description: '$command_line'"
eval "$command_line --out b"
cmp a/world.sav b/world.sav
