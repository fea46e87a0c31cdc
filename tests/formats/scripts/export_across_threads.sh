#!/usr/bin/env bash
# Exports have the same bytes on one thread and on three.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

worldfarm run --size 600x40 --rounds 0 --seed 1 --formats asc --out a
for thread_count in 1 3; do
  OMP_NUM_THREADS=$thread_count worldfarm export a --out "$thread_count" --height-tiles.side 33 \
    --formats elevation,elevation8,raw,geotiff,asc,height-tiles,tiles,geojson,gltf
done
diff -r 1 3
