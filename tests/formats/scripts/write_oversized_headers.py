"""Writes a.png, a.tif and a.asc, whose headers declare SIDE x SIDE cells that they do not contain.

Usage: write_oversized_headers.py SIDE, in a directory with a 16x16 elevation.png and elevation.tif.
"""
import struct
import sys
import zlib
from pathlib import Path

IMAGE_WIDTH_TAG, IMAGE_LENGTH_TAG = 256, 257
SHORT_TYPE, LONG_TYPE = 3, 4

side = int(sys.argv[1])

png = bytearray(Path("elevation.png").read_bytes())
png[16:24] = struct.pack(">II", side, side)
png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
Path("a.png").write_bytes(png)

tiff = Path("elevation.tif").read_bytes()
for tag in (IMAGE_WIDTH_TAG, IMAGE_LENGTH_TAG):
    tiff = tiff.replace(struct.pack("<HHII", tag, SHORT_TYPE, 1, 16),
                        struct.pack("<HHII", tag, LONG_TYPE, 1, side))
Path("a.tif").write_bytes(tiff)

Path("a.asc").write_text(f"ncols {side}\nnrows {side}\n1 2 3\n")
