#!/usr/bin/env bash
# The injector logs as many calls of each kind as the kernel receives, so no library bypasses it.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

# LeakSanitizer does not work under ptrace.
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0
injector=$(dirname "$(command -v worldfarm)")/tests/faults/libfault_injector.so
root=$(pwd -P)/root
mkdir "$root"

# trace_worldfarm ARGUMENT...
trace_worldfarm() {
  strace -f -y -s 0 -A -o strace.txt -E "LD_PRELOAD=$injector" -E "FAULT_ROOT=$root" \
    -E "FAULT_LOG=$PWD/calls.tsv" worldfarm "$@"
}

world=(--size 32x16 --rounds 4 --map.pixels 64 --formats 'freeciv,map,height-tiles')
assert_status 75 trace_worldfarm run "${world[@]}" --seed 1 --stop-after 2 --out "$root/run"
trace_worldfarm resume "$root/run"
trace_worldfarm run "${world[@]}" --seed 2 --force --out "$root/run"
trace_worldfarm export "$root/run" --force --height-tiles.type r16
for seeds in 1..210 211..420; do
  trace_worldfarm farm --size 16x16 --rounds 2 --keep 'seed = 1' --seeds $seeds --out "$root/library"
done

# Not compared: stat and list, which the C library also makes inside opendir and realpath, and
# unlink, of which remove may make two.
declare -A patterns=(
  [open]='(open|openat2?|creat)\('
  [close]='close\('
  [read]='p?readv?(2|64)?\('
  [write]='(p?writev?(2|64)?|sendfile|copy_file_range)\('
  [sync]='(fsync|fdatasync|sync_file_range|syncfs)\('
  [rename]='rename(at2?)?\('
  [mkdir]='mkdir(at)?\('
  [truncate]='f?truncate\('
  [allocate]='fallocate\('
  [lock]='(flock\(|fcntl\(.*F_(OFD_)?[GS]ETLK)'
)
# A call that another thread interrupts is split over two lines, the first of which has its file.
grep -F "$root" strace.txt >root-calls.txt
for kind in "${!patterns[@]}"; do
  assert_equal "$kind $(grep -c "^$kind" calls.tsv || true)" \
    "$kind $(grep -cE "^[0-9]+ +${patterns[$kind]}" root-calls.txt || true)"
done
for kind in open read write stat list unlink; do grep -q "^$kind" calls.tsv; done
