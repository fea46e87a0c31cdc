"""Usage: check_png_manifests.py TEXT PNG... Fails unless every embedded manifest contains TEXT."""

import sys

from PIL import Image

expected_text, *paths = sys.argv[1:]
for path in paths:
    if expected_text not in Image.open(path).info["worldfarm"]:
        sys.exit(f"the manifest in {path} does not contain {expected_text}")
