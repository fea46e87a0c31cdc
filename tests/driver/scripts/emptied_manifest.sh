#!/usr/bin/env bash
# A stopped run goes on from its checkpoint although its manifest is empty, invalid or missing.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out reference
expect_exit 75 worldfarm run "${small_world[@]}" --stop-after 20 --out stopped

for content in '' 'land = = 3'; do
  for has_record in true false; do
    rm -rf a && cp -a stopped a
    printf '%s' "$content" >a/manifest.toml
    $has_record || rm -r a/.worldfarm-record
    expect_exit 0 worldfarm run "${small_world[@]}" --force --out a
    expect_stderr 'checkpoint of round 20'
    assert_same_world reference a
  done
done
assert_equal "$(cat a/manifest.toml.kept)" 'land = = 3'

rm stopped/manifest.toml
expect_exit 0 worldfarm resume stopped
expect_stderr 'checkpoint of round 20'
assert_same_world reference stopped
