"""Check that CHECKPOINT_FILE is at round 1, and that its DATASET has the bytes of EXPECTED_FILE."""

import sys
from pathlib import Path

import h5py

checkpoint_file, dataset, expected_file = sys.argv[1:]
with h5py.File(checkpoint_file) as file:
    assert file["round"][()] == 1
    cells = file["fields"][dataset][:, : file.attrs["width"]]
    assert cells.tobytes() == Path(expected_file).read_bytes()
