# shellcheck shell=bash
# Strict mode and assertions for the test scripts. Each script starts with
#   source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
set -Eeuo pipefail
shopt -s inherit_errexit
trap 'echo "${BASH_SOURCE[0]:-}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR

# fail MESSAGE
fail() {
  echo "assertion failed: $*" >&2
  exit 1
}

# assert_equal ACTUAL EXPECTED. Bash discards the status of a command substitution in an argument,
# so an empty value, which is what a failed command leaves, is never accepted.
assert_equal() {
  [[ -n $1 && $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# assert_not_equal FIRST SECOND. Neither may be empty.
assert_not_equal() {
  [[ -n $1 && -n $2 && $1 != "$2" ]] || fail "expected two different values, got '$1' and '$2'"
}

# assert_status EXPECTED COMMAND...
assert_status() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || fail "status $status, expected $1, from: ${*:2}"
}

# assert_no_output COMMAND...: the command succeeds and prints nothing.
assert_no_output() {
  local output
  output=$("$@")
  [[ -z $output ]] || fail "unexpected output '$output' from: $*"
}

# get_digest INFO_ARGUMENT...: prints nothing, and fails, unless the world is finished.
get_digest() {
  worldfarm info "$@" | jq -er '.digest // empty'
}

# wait_until COMMAND...: polls without a limit, since the whole script has a timeout.
wait_until() {
  until "$@"; do sleep 0.05; done
}
