"""Overwrite 8 bytes in the middle of a dataset's first chunk. Arguments: FILE DATASET."""

import sys

import h5py

path, dataset = sys.argv[1:]
with h5py.File(path) as world:
    chunk = world[dataset].id.get_chunk_info(0)
with open(path, "r+b") as file:
    file.seek(chunk.byte_offset + chunk.size // 2)
    file.write(b"damaged!")
