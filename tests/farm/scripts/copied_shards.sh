#!/usr/bin/env bash
# Shards from a library with other settings are refused by name; the same settings are accepted.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

# check_copies OWN_FORMAT COPIED_FORMAT FARM_ARGUMENT...
check_copies() {
  local name foreign_shards
  rm -rf library other same reference
  run_farm --seeds 1..2 "${@:3}" --out library
  run_farm --seeds 3 "${@:3}" --out same
  run_farm --seeds 1..4 "${@:3}" --out reference
  run_farm --seeds 2..3 "${@:3}" --land 60 --out other
  if (($1 == 1)); then convert_to_format_1 library; fi
  if (($2 == 1)); then for name in other same; do convert_to_format_1 "$name"; done; fi

  cp other/shards/* library/shards/
  foreign_shards=(other/shards/*.rows)
  name=library/${foreign_shards[0]#other/}
  cp -r library before
  for command in 'find library' 'info library --seed 1' 'export library --seed 2 --out exported' \
    'farm --seeds 1..4 --out library'; do
    # shellcheck disable=SC2086 # the command is split into words
    capture_output 2 worldfarm $command
    assert_output_contains "$name was written with other settings"
  done
  capture_output 1 worldfarm verify library
  assert_output_contains "$name was written with other settings" 'move it out of library/shards'
  diff -r before library
  rm -r before

  for name in other/shards/*; do rm "library/${name#other/}"; done
  cp same/shards/* library/shards/
  assert_equal "$(list_seeds library)" '[1,2,3]'
  capture_output 0 run_farm --seeds 1..4 "${@:3}" --out library
  assert_output_contains '(1 generated): 4 kept'
  assert_same_catalog reference library
  worldfarm verify library
}

check_copies 2 2
for formats in '1 2' '2 1' '1 1'; do
  check_copies "${formats% *}" "${formats#* }"
  check_copies "${formats% *}" "${formats#* }" --store stats
done

# An input file's location is not a setting.
worldfarm run "${tiny_world[@]}" --formats geotiff --out source
cp source/elevation.tif moved.tif
run_farm --relief.file source/elevation.tif --seeds 1 --out first
run_farm --relief.file moved.tif --seeds 2 --out second
cp second/shards/* first/shards/
assert_equal "$(list_seeds first)" '[1,2]'

# Sweeps that have a variant in common differ.
run_farm --seeds 1 --sweep land=30,50 --out sweep
run_farm --seeds 2 --sweep land=30,60 --out other-sweep
convert_to_format_1 other-sweep
cp other-sweep/shards/* sweep/shards/
capture_output 2 worldfarm find sweep
assert_output_contains 'was written with other settings'
