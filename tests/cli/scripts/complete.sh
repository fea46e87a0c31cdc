#!/usr/bin/env bash
# Prints the completions of the last argument, for the command line `worldfarm ARGUMENT...`.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

worldfarm help --as bash >completion.bash
# shellcheck source=/dev/null
source completion.bash
COMP_WORDS=(worldfarm "$@")
COMP_CWORD=$#
# An interactive shell ignores the status of a completion function.
_worldfarm || true
echo "${COMPREPLY[*]}"
