#!/usr/bin/env bash
# finished_world.sh VERSION SAMPLE: the world has its digest, and is exported, served and refined.
# shellcheck source=tests/released/scripts/samples.sh
source "$WORLDFARM_SOURCE/tests/released/scripts/samples.sh"
sample=$2
digest=$(get_released_digest "$sample")

assert_equal "$(get_digest "$sample")" "$digest"
assert_exports_every_format exported "$sample"
assert_same_pixels exported/elevation.png "original/$sample/elevation.png"

start_server "$sample"
assert_serves_world api/worlds/served/0 "$digest"

assert_refines larger "$sample"
if [[ $sample == finished ]] && is_same_model; then
  assert_equal "$(get_digest larger)" "$(get_released_digest refined)"
fi

# Writing into the release's own directory keeps its files too.
worldfarm export "$sample" --formats geotiff
test -s "$sample/elevation.tif"
assert_equal "$(get_digest "$sample")" "$digest"
assert_files_unchanged "$sample"
