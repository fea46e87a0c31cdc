#!/usr/bin/env bash
# A repeated farm regenerates large worlds whose run directory or thumbnail is lost or damaged.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/farm/scripts/common.sh
source "$WORLDFARM_SOURCE/tests/farm/scripts/common.sh"

farm=(run_farm --seeds 1..5 --group 1 --out library)
"${farm[@]}"
cp -r library reference
rm -r library/worlds/1
rm library/worlds/2/world.h5
truncate -s 5000 library/worlds/3/world.h5
echo 'user data' >library/worlds/3/notes.txt
cp library/worlds/5/world.h5 library/worlds/4/world.h5

capture_output 1 worldfarm info library --seed 4
assert_output_contains 'is another world' 'worldfarm farm --repair'
capture_output 1 worldfarm verify library
assert_output_contains worlds/{1,2,3,4}/world.h5 '4 problems'

# A stopped regeneration resumes from its checkpoint.
assert_status 75 "${farm[@]}" --stop-after 5
assert_equal "$(worldfarm info library/worlds/1 | jq .round)" 5
capture_output 0 "${farm[@]}"
assert_output_contains '(4 generated): 5 kept' 'worlds/3.damaged'
assert_worlds_intact library
assert_equal "$(cat library/worlds/3.damaged/notes.txt)" 'user data'
test ! -e library/worlds/1.damaged

# A lost thumbnail is rendered from the existing world.
inode=$(stat -c %i library/worlds/5/world.h5)
rm library/shards/*.worlds
"${farm[@]}"
assert_equal "$(stat -c %i library/worlds/5/world.h5)" "$inode"
assert_same_catalog reference library
worldfarm find reference --sheet reference.png
worldfarm find library --sheet library.png
cmp reference.png library.png
