#!/usr/bin/env bash
# Exported files and log lines are independent of the rank and thread counts.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"
# shellcheck source=tests/driver/scripts/helpers.sh
source "$WORLDFARM_SOURCE/tests/driver/scripts/helpers.sh"

expect_exit 0 worldfarm run --seed 5 --base 60x50 --size 600x500 --formats '' --out a
formats=freeciv,map,layers,textures,elevation,elevation8,raw,geotiff,tiles,height-tiles
command=(worldfarm export a --formats "$formats")
command+=(--map.pixels 400 --map.labels all --tiles.magnify 1)
expect_exit 0 "${command[@]}" --out serial
expect_stderr 'Exported to serial'
sed 's/serial//' stderr.txt | sort >serial.txt
expect_exit 0 "${command[@]}" --threads 3 --out threads
expect_exit 0 mpirun -n 3 --bind-to none "${command[@]}" --threads 2 --out hybrid
expect_exit 0 mpirun -n 6 "${command[@]}" --out ranks
sed 's/ranks//' stderr.txt | sort | cmp - serial.txt
for directory in threads hybrid ranks; do diff -r serial "$directory"; done
