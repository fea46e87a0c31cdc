#!/usr/bin/env bash
# Installs three scenarios with one name: a different one gets a suffix, an identical one does not.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

install_world() {
  HOME=$PWD worldfarm run --size 16x16 --name '../My world' --formats freeciv --install "$@"
}

install_world --seed 1 --out a
install_world --seed 2 --out b
install_world --seed 1 --out c
assert_equal "$(LC_ALL=C ls -A .freeciv/scenarios)" $'My-world-2.sav\nMy-world.sav'
cmp .freeciv/scenarios/My-world.sav a/world.sav
cmp .freeciv/scenarios/My-world-2.sav b/world.sav
