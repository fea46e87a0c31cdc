"""Usage: check_crop.py FULL CROP X,Y,W,H. Fails unless CROP equals that region of FULL."""

import sys

from PIL import Image

full_path, crop_path, region = sys.argv[1:]
x, y, width, height = map(int, region.split(","))
expected = Image.open(full_path).crop((x, y, x + width, y + height))
if Image.open(crop_path).tobytes() != expected.tobytes():
    sys.exit(f"{crop_path} differs from the region {region} of {full_path}")
