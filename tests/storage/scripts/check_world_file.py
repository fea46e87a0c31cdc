"""Check that DIRECTORY/world.h5, a 600x300 world of seed 1, reads in h5py and xarray."""

import sys

import h5py
import numpy
import xarray
from PIL import Image

LAYERS = "elevation water_level temperature rain discharge flow plate river terrain koppen".split()

directory = sys.argv[1]
with h5py.File(f"{directory}/world.h5") as file:
    for name in LAYERS:
        assert file[name].shape == (300, 600) and file[name].attrs["units"], name
        assert file[name].chunks and file[name].compression == "gzip", name
    assert {"sea", "Af", "BWh"} <= set(h5py.check_enum_dtype(file["koppen"].dtype))
    assert "seed = 1" in file.attrs["manifest"] and file.attrs["format_version"] >= 1
    assert len(file["state"]) > 0 and file["overviews/2/rain"].shape == (75, 150)
    elevation = file["elevation"][:]
exported_elevation = numpy.array(Image.open(f"{directory}/elevation.png")) - 32768.0
assert abs(exported_elevation - elevation).max() <= 1
for engine in "netcdf4", "h5netcdf":
    with xarray.open_dataset(f"{directory}/world.h5", engine=engine) as world:
        assert world.terrain.dims == ("y", "x") and (world.elevation == elevation).all()
        assert (world.summer_temperature >= world.winter_temperature).all()
        assert 10 < world.summer_temperature.max() < 70
