#!/usr/bin/env bash
# A world is reproduced from its manifest, image, scenario, a pipe, or a stopped run.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

worldfarm run --size 32x16 --name "It's \"\$HOME\" \\ é" --out original
worldfarm run original/manifest.toml --out manifest
worldfarm run original/map.png --out image
worldfarm run original/world.sav --out scenario
worldfarm run <(cat original/manifest.toml) --out pipe
assert_status 75 worldfarm run original/manifest.toml --stop-after 5 --out stopped
worldfarm resume stopped

expected=$(get_digest original)
for directory in manifest image scenario pipe stopped; do
  assert_equal "$directory $(get_digest "$directory")" "$directory $expected"
done
