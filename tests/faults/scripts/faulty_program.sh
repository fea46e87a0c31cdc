#!/usr/bin/env bash
# fault-test reports each kind of misbehavior, which a wrapper adds after the real program fails.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

REAL_PROGRAM=$(command -v worldfarm)
export REAL_PROGRAM
mkdir bin
cat >bin/worldfarm <<'END'
#!/bin/bash
"$REAL_PROGRAM" "$@" && exit
status=$?
unset FAULT_ROOT
if [[ -n $FAULT_KIND ]]; then eval "$MISBEHAVIOR"; fi
exit $status
END
chmod +x bin/worldfarm

# run_case SCENARIO MISBEHAVIOR: world.h5 can never be committed, so the command fails.
run_case() {
  MISBEHAVIOR=$2 PATH=$PWD/bin:$PATH fault-test --case "$1:rename:out/world.h5:1:EIO+" \
    --injector "$(dirname "$REAL_PROGRAM")/tests/faults/libfault_injector.so" | tee report.txt
}

# expect_failure SCENARIO MISBEHAVIOR SUMMARY
expect_failure() {
  assert_status 1 run_case "$1" "$2"
  grep -qF "$3" report.txt || fail "'$2' is not reported as '$3'"
}

run_case resume true
expect_failure resume 'exit 0' 'after status 0'
expect_failure resume 'exit 139' 'status 139'
expect_failure resume 'echo "worldfarm: world.h5 is damaged" >&2' 'reported as corruption'
expect_failure resume 'rm -r out/checkpoint' 'round 2 is lost'
expect_failure resume 'echo more >>out/notes.txt' 'notes.txt is altered'
expect_failure resume 'touch out/stray.log' 'stray file stray.log'
expect_failure replace 'rm -f out/elevation.png' 'elevation.png is lost'
