#!/usr/bin/env bash
# Images from instruction set $1 on $2 threads equal those from baseline on one thread.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

instruction_set=$1 thread_count=$2

# export_images OUTPUT_DIRECTORY
export_images() {
  local style formats
  for style in atlas satellite fantasy; do
    formats=map
    if [[ $style == atlas ]]; then formats=map,layers,textures; fi
    worldfarm export w --out "$1/$style" --formats "$formats" --map.style "$style" \
      --map.pixels 600 --map.labels all --map.starts
  done
}

worldfarm run --seed 3 --size 64x64 --topology iso --formats map --out w
WORLDFARM_VECTORS=baseline OMP_NUM_THREADS=1 export_images expected
WORLDFARM_VECTORS=$instruction_set OMP_NUM_THREADS=$thread_count export_images actual
diff -r expected actual
ls expected/atlas/layers expected/atlas/textures
