# shellcheck shell=bash disable=SC2034
# Arguments and assertions that the driver's test scripts share. Source assertions.sh first.

small_world=(--seed 5 --size 48x32 --map.pixels 128)
long_run=(--seed 5 --size 48x32 --rounds 10000000)

# A failed script must not leave a long run in the background.
trap 'jobs -pr | xargs -r kill 2>/dev/null || true' EXIT

# skip_test REASON
skip_test() {
  echo "$1"
  exit 77
}

# expect_exit STATUS COMMAND...: captures the command's standard error in stderr.txt.
expect_exit() {
  local status=0
  "${@:2}" 2>stderr.txt || status=$?
  ((status == $1)) || fail "status $status, expected $1, from: ${*:2}"$'\n'"$(cat stderr.txt)"
}

# expect_stderr TEXT: stderr.txt contains the text.
expect_stderr() {
  grep -qF -- "$1" stderr.txt || fail "'$1' is not in standard error: $(cat stderr.txt)"
}

# get_info PATH FIELD: prints a top-level field of `worldfarm info`, and fails if it is absent.
get_info() {
  worldfarm info "$1" |
    jq -r --arg field "$2" 'if has($field) then .[$field] else error("no field " + $field) end'
}

# assert_info PATH FIELD EXPECTED
assert_info() {
  local actual
  actual=$(get_info "$1" "$2")
  [[ $actual == "$3" ]] || fail "$2 of $1 is '$actual', expected '$3'"
}

# assert_same_world DIRECTORY DIRECTORY: both are finished, with equal digests and default outputs.
assert_same_world() {
  local file
  assert_info "$1" 'done' true
  assert_info "$2" 'done' true
  assert_equal "$(get_digest "$2")" "$(get_digest "$1")"
  for file in world.sav map.png elevation.png manifest.toml; do cmp "$1/$file" "$2/$file"; done
}

# list_entries DIRECTORY: including hidden ones, sorted and space-separated.
list_entries() {
  find "$1" -mindepth 1 -maxdepth 1 -printf '%f
' | LC_ALL=C sort | xargs
}

# assert_listing DIRECTORY NAMES
assert_listing() {
  assert_equal "$(list_entries "$1")" "$2"
}

# Prints the writable formats other than `world`, separated by commas.
list_export_formats() {
  worldfarm formats | awk '/ save/ && $1 != "world" {print $1}' | paste -sd, | grep ,
}

# run_python SCRIPT ARGUMENT...: uses the system's interpreter, which has h5py and Pillow.
run_python() {
  /usr/bin/python3 "$WORLDFARM_SOURCE/tests/driver/scripts/$1" "${@:2}"
}
