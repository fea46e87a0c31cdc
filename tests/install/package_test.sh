#!/usr/bin/env bash
# Packages the given build directory as a .deb, extracts it, and builds the example against it.
# shellcheck source=tests/support/assertions.sh
source "$(dirname "$0")/../support/assertions.sh"
build=$(realpath "$1")
examples=$(realpath "$(dirname "$0")/../../examples")
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
cd "$work_directory"

cpack --config "$build/CPackConfig.cmake" -B .
dpkg-deb --field worldfarm_*.deb Depends | grep libopenmpi
dpkg-deb --extract worldfarm_*.deb root
PATH=$PWD/root/usr/bin:$PATH
grep -F 'freeciv.players' root/usr/share/man/man1/worldfarm.1
bash -n root/usr/share/bash-completion/completions/worldfarm
test -x root/usr/share/worldfarm/jobs/run.sbatch

# The program and both of its modules load, with the GCC runtime of the package and no other.
LD_DEBUG=libs worldfarm serve --port 0 --maps carousel >address 2>loader.log &
server=$!
has_address() { kill -0 "$server" || fail "serve exited: $(tail -n 5 loader.log)"; [[ -s address ]]; }
wait_until has_address
kill "$server"
wait "$server"
for library in libstdc++.so.6 libgcc_s.so.1 libgomp.so.1; do
  loaded=$(grep -F "/$library" loader.log | sed -n 's/.*calling init: //p')
  [[ $(realpath "$loaded") == "$(realpath root)"/* ]] || fail "$library was loaded from '$loaded'"
done

cp -r "$examples" project
cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$work_directory/root/usr"
cmake --build project/build

worldfarm run --size 128x64 --seed 1 --land 40 --out world
assert_equal "$(project/build/first-world)" "$(get_digest world)"
test -s first-world.png
