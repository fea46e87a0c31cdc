#!/usr/bin/env bash
# A world.h5 that three ranks wrote opens in h5py and xarray.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

mpirun -n 3 worldfarm run --seed 1 --base 64x32 --size 600x300 --formats elevation --out w
/usr/bin/python3 "$WORLDFARM_SOURCE/tests/storage/scripts/check_world_file.py" w
