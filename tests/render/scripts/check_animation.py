"""Fail unless the GIF file in argv[1] loops and has at least six distinct frames."""

import sys

from PIL import Image, ImageSequence

gif = Image.open(sys.argv[1])
frames = {frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)}
assert len(frames) >= 6, f"{len(frames)} distinct frames, expected at least 6"
assert gif.info["loop"] == 0, f"loop count {gif.info['loop']}, expected 0 (infinite)"
