"""A disc, resampled from each topology to square cells, is round and has coast dimension 1."""

import measure
import numpy as np

for topology, (column_pitch, row_pitch) in measure.PITCH.items():
    y, x = np.mgrid[:2 * round(100 / row_pitch), :round(200 / column_pitch)]
    x = x + (0 if topology == "square" else y % 2 / 2)
    cone = np.rint(100 * (80 - np.hypot(x * column_pitch - 100, y * row_pitch - 100)))
    land = measure.resample_to_square_cells(cone, topology, (False, False)) >= 0
    assert abs(land.any(0).sum() - land.any(1).sum()) <= 2, topology
    assert abs(measure.compute_coast_dimension(land) - 1) < 0.05, topology
