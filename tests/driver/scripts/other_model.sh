#!/usr/bin/env bash
# Another model's world can be exported and refined, but regenerating it requires --new-model.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run "${small_world[@]}" --out old
sed -i 's/^model = .*/model = 999/' old/manifest.toml
run_python hdf5_attribute.py old/world.h5 manifest --set-from-file old/manifest.toml
run_python hdf5_attribute.py old/world.h5 model_version --set-integer 999

expect_exit 0 worldfarm export old --out exported
expect_exit 75 worldfarm refine old --size 96x64 --stop-after 1 --out refined
expect_exit 0 worldfarm resume refined
for directory in old refined; do
  expect_exit 2 worldfarm run "$directory/manifest.toml" --out new
  expect_stderr --new-model
done
expect_exit 2 worldfarm resume old --rounds 60 --out new
expect_stderr --new-model
expect_exit 0 worldfarm run old/manifest.toml --new-model --out new

run_python hdf5_attribute.py new/world.h5 format_version --set-integer 999
expect_exit 2 worldfarm info new
expect_stderr 'newer worldfarm'
