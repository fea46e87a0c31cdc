"""Print or set a root attribute of an HDF5 file."""

import argparse
from pathlib import Path

import h5py

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file")
parser.add_argument("name")
parser.add_argument("--set-integer", dest="value", type=int)
parser.add_argument("--set-from-file", dest="value", type=lambda path: Path(path).read_text())
arguments = parser.parse_args()

with h5py.File(arguments.file, "r" if arguments.value is None else "r+") as file:
    if arguments.value is None:
        print(file.attrs[arguments.name])
    else:
        file.attrs[arguments.name] = arguments.value
