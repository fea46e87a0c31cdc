# shellcheck shell=bash
# Helpers for the farm test scripts. Source it after tests/support/assertions.sh.
tiny_world=(--size 24x16 --rounds 8)

# run_farm ARGUMENT...: a farm of tiny worlds.
run_farm() {
  worldfarm farm "${tiny_world[@]}" "$@"
}

# dump_catalog LIBRARY: every column of every row, as JSON.
dump_catalog() {
  worldfarm find "$1" --all --json
}

# list_seeds FIND_ARGUMENT...: the matching seeds, as a one-line JSON array.
list_seeds() {
  worldfarm find "$@" --json | jq -c 'map(.seed)'
}

# assert_same_catalog LIBRARY OTHER_LIBRARY...: all have the same rows, and at least one.
assert_same_catalog() {
  local expected actual library
  expected=$(dump_catalog "$1")
  [[ $(jq length <<<"$expected") -gt 0 ]] || fail "$1 has no rows"
  for library in "${@:2}"; do
    actual=$(dump_catalog "$library")
    diff <(echo "$expected") <(echo "$actual") || fail "the rows of $1 and $library differ"
  done
}

# capture_output EXPECTED_STATUS COMMAND...: saves stdout and stderr for assert_output_contains.
capture_output() {
  local status=0
  captured_output=$("${@:2}" 2>&1) || status=$?
  ((status == $1)) || fail "status $status, expected $1, from: ${*:2}"$'\n'"$captured_output"
}

# assert_output_contains TEXT...
assert_output_contains() {
  local text
  for text in "$@"; do
    [[ $captured_output == *"$text"* ]] || fail "'$text' is not in: $captured_output"
  done
}

# overwrite_bytes FILE OFFSET
overwrite_bytes() {
  printf garbage | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# convert_to_format_1 LIBRARY: format 1 differs only in its header, shard names and index.
convert_to_format_1() {
  local header shard
  header=$(jq '.format = 1 | del(.untagged_shards)' "$1/library.json")
  echo "$header" >"$1/library.json"
  for shard in "$1"/shards/*-*; do mv "$shard" "${shard%-*}.${shard##*.}"; done
  rm -f "$1/index.sqlite"
}

# assert_worlds_intact LIBRARY: it verifies, and each stored world has the digest of its row.
assert_worlds_intact() {
  local rows id digest
  worldfarm verify "$1"
  rows=$(worldfarm find "$1" --where stored --json | jq -er '.[] | "\(.id) \(.digest)"')
  while read -r id digest; do
    assert_equal "$(get_digest "$1" --id "$id")" "$digest"
  done <<<"$rows"
}

# run_advised_commands: runs each command that follows "run: " in the captured output.
run_advised_commands() {
  local commands
  commands=$(grep -oP '(?<=run: )worldfarm .*' <<<"$captured_output")
  bash -ec "$commands"
}

# run_under_strace STRACE_ARGUMENT... COMMAND...: the trace goes to trace.txt.
run_under_strace() {
  # LeakSanitizer does not work under ptrace.
  ASAN_OPTIONS=detect_leaks=0 strace -f -o trace.txt "$@"
}
