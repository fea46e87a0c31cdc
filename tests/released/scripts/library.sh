#!/usr/bin/env bash
# library.sh VERSION SAMPLE IS_STORED: every row is listed with its digest, every stored world is
# exported, served and refined, and extending the library loses nothing.
# shellcheck source=tests/released/scripts/samples.sh
source "$WORLDFARM_SOURCE/tests/released/scripts/samples.sh"
sample=$2 is_stored=$3

expected_rows=$(sed -n "s/^library:\(.*\)/\1 $is_stored/p" original/digests.txt)
mapfile -t seeds < <(cut -d ' ' -f 1 <<<"$expected_rows")
new_seed=$((seeds[-1] + 1))

# list_rows FIND_OPTION...
list_rows() {
  worldfarm find "$sample" --all --json --sort seed "$@" | jq -r '.[] | "\(.seed) \(.digest) \(.stored)"'
}

assert_equal "$(list_rows)" "$expected_rows"
start_server "$sample"
assert_equal "$(request_route api/library/worlds | jq .count)" "${#seeds[@]}"

# A world that is not stored is regenerated, which only its own model can do.
if ((is_stored)) || is_same_model; then
  for seed in "${seeds[@]}"; do
    digest=$(get_released_digest "library:$seed")
    assert_equal "$(get_digest "$sample" --seed "$seed")" "$digest"
    assert_exports_every_format "exported-$seed" "$sample" --seed "$seed"
    assert_serves_world "api/worlds/library/$seed" "$digest"
    assert_refines "larger-$seed" "$sample" --seed "$seed"
  done
fi
assert_files_unchanged "$sample"

extend=(worldfarm farm --seeds "${seeds[0]}..$new_seed" --out "$sample")
((is_stored)) || extend+=(--store stats)
if is_same_model; then
  "${extend[@]}" 2>&1 | tee log.txt
  grep -qF '(1 generated)' log.txt || fail "expected only seed $new_seed to be generated"
  assert_equal "$(list_rows --where "seed = $new_seed" | wc -l)" 1
else
  # Rejected with status 2, unless this model's unrefined worlds are those of the release.
  "${extend[@]}" || assert_equal $? 2
fi
assert_equal "$(list_rows --where "seed < $new_seed")" "$expected_rows"
# Extending a library converts its header to the current format.
assert_files_unchanged "$sample" ! -name library.json
