#!/usr/bin/env bash
# The arguments are the compiler and the include options of the formats module, which may include
# render, an earlier module, but not settings, a later one.
# shellcheck source=tests/support/assertions.sh
source "$(dirname "$0")/../support/assertions.sh"
compiler=("$@")

# preprocess_header HEADER
preprocess_header() {
  "${compiler[@]}" -std=c++23 -E -x c++ -o /dev/null - <<<"#include \"worldfarm/$1\""
}

test -f "$(dirname "$0")/../../include/worldfarm/settings/settings.hpp"
assert_status 0 preprocess_header render/picture.hpp
assert_status 1 preprocess_header settings/settings.hpp
