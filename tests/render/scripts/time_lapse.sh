#!/usr/bin/env bash
# A run with --time-lapse writes a GIF that Pillow decodes as a looping animation.
# shellcheck source=tests/support/assertions.sh
source "$WORLDFARM_SOURCE/tests/support/assertions.sh"

worldfarm run --seed 1 --size 64x32 --rounds 12 --formats map --time-lapse --out w
/usr/bin/python3 "$WORLDFARM_SOURCE/tests/render/scripts/check_animation.py" w/time-lapse.gif
