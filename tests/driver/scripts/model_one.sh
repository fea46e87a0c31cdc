#!/usr/bin/env bash
# Of the worlds of model 1, only refined ones require --new-model.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

samples=$WORLDFARM_SOURCE/tests/storage/samples
mkdir -p old/checkpoint/000001-synced
cp "$samples/checkpoint-1.h5" old/checkpoint/000001-synced/rank-0.h5
run_python hdf5_attribute.py "$samples/world-1.h5" manifest >old/manifest.toml
grep -qx 'model = 1' old/manifest.toml

expect_exit 0 worldfarm resume old
expect_stderr 'checkpoint of round 4'
assert_equal "$(get_digest old)" "$(get_digest "$samples/world-1.h5")"
expect_exit 0 worldfarm run old/manifest.toml --out again
expect_exit 0 worldfarm resume old --rounds 30 --out continued
expect_exit 0 worldfarm refine old --size 32x32 --out refined
expect_exit 0 worldfarm run refined/manifest.toml --out refined-again

sed -i 's/^model = .*/model = 1/' refined/manifest.toml
expect_exit 2 worldfarm run refined/manifest.toml --out new
expect_stderr --new-model
