#!/usr/bin/env bash
# stopped_run.sh VERSION SAMPLE ROUND FINISHED_SAMPLE RANK_COUNT: the run resumes from ROUND, and
# under the same model gives the world of FINISHED_SAMPLE.
# shellcheck source=tests/released/scripts/samples.sh
source "$WORLDFARM_SOURCE/tests/released/scripts/samples.sh"
sample=$2 round=$3 finished_sample=$4 rank_count=$5

assert_equal "$(worldfarm info "$sample" | jq -c '[.round, .done]')" "[$round,false]"
assert_files_unchanged "$sample"

resume=(worldfarm resume "$sample" --map.pixels 128)
if ((rank_count > 1)); then resume=(mpirun -n "$rank_count" "${resume[@]}"); fi
is_same_model || resume+=(--new-model)
"${resume[@]}" 2>&1 | tee log.txt
grep -qE "checkpoint of round $round\b" log.txt || fail "the run did not resume from round $round"

summary='[.done, .seed, .settings.size]'
assert_equal "$(worldfarm info "$sample" | jq -c "$summary")" \
  "$(worldfarm info "$finished_sample" | jq -c "$summary")"
for output in world.sav map.png elevation.png; do test -s "$sample/$output"; done
if is_same_model; then
  assert_equal "$(get_digest "$sample")" "$(get_released_digest "$finished_sample")"
  assert_same_pixels "$sample/elevation.png" "original/$finished_sample/elevation.png"
fi
