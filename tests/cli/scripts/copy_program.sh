#!/usr/bin/env bash
# Copies the program and the named modules into bin/. Usage: copy_program.sh [MODULE]...
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

build_directory=$(dirname "$(command -v worldfarm)")
mkdir bin
cp "$build_directory/worldfarm" bin/
for module in "$@"; do cp "$build_directory/worldfarm-$module.so" bin/; done
