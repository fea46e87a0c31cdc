#!/usr/bin/env bash
# Without --force, --new-model removes no output of the old model.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out old
sed -i 's/^model = .*/model = 999/' old/manifest.toml
rm old/world.h5
cp -a old before
expect_exit 2 worldfarm resume old --new-model
expect_stderr 'its model is 999'
expect_stderr --force
diff -r before old

rm old/*.png old/world.sav
expect_exit 0 worldfarm resume old --new-model
