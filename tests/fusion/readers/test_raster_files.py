"""Every raster holds its own longitude and latitude in its values, so a flip or a shift shows."""

import numpy as np
import pandas as pd
import pytest
import rasterio
import xarray as xr
from pyproj import CRS, Transformer

import fusion
from tests.fusion.readers.files import csv, raw, raw_at, refused
from tests.made_up import valley_cells, valley_monitors

LON, LAT = np.arange(-125.9, -113, 0.2), np.arange(42.9, 31, -0.2)
LAMBERT = "+proj=lcc +lat_1=33 +lat_2=45 +lat_0=40 +lon_0=-97 +a=6370000 +b=6370000"
# The first 80 columns and 200 rows of 12US2.
X, Y = -2_406_000 + 12_000.0 * np.arange(80), -1_614_000 + 12_000.0 * np.arange(200)


def slope(lon, lat):
    return (lon + 135) + 2 * (lat - 20)


DEGREES = slope(*np.meshgrid(LON, LAT))
METRES = slope(*Transformer.from_crs(LAMBERT, 4326, always_xy=True).transform(*np.meshgrid(X, Y)))


def assert_slope(dataset, within):
    assert len(dataset.grid) == 21_164
    error = raw(dataset) - slope(dataset.grid.lon, dataset.grid.lat)
    assert np.abs(error).max() < within
    assert abs(error.mean()) < 0.02


def cf(values=DEGREES, lon=LON, units="ug m-3"):
    return xr.Dataset({"PM25": (("lat", "lon"), values, {"units": units})}, {"lon": lon, "lat": LAT})


def saved(data, path, **options):
    data.to_netcdf(path, **options)
    return path


def geotiff(path, values, crs="EPSG:4326", **options):
    transform = rasterio.Affine(0.2, 0, -126, 0, -0.2, 43)
    with rasterio.open(path, "w", "GTiff", len(LON), len(LAT), 1, crs, transform, values.dtype, **options) as tiff:
        tiff.write(values, 1)
    return path


@pytest.mark.parametrize(
    "data",
    [cf(), cf(lon=LON + 360), cf().sortby("lat").transpose(), xr.concat([cf(DEGREES - 1), cf(DEGREES + 1)], "time")],
    ids=["descending", "0-360", "transposed", "time steps"],
)
def test_cf_netcdf(tmp_path, data):
    assert_slope(fusion.load(prior_file=saved(data, tmp_path / "field.nc")), 0.31)


def test_projected_cf_netcdf_in_kilometres(tmp_path):
    mapping = {name: value for name, value in CRS(LAMBERT).to_cf().items() if name != "crs_wkt"}
    data = xr.Dataset(
        {"PM25": (("y", "x"), METRES, {"grid_mapping": "lambert"}), "lambert": ((), 0, mapping)},
        {"x": ("x", X / 1000, {"units": "km"}), "y": ("y", Y / 1000, {"units": "km"})},
    )
    assert_slope(fusion.load(prior_file=saved(data, tmp_path / "field.nc")), 0.22)
    refused("no coordinate system", prior_file=saved(data.drop_vars("lambert"), tmp_path / "bare.nc"))


def test_ioapi_ground_layer_without_an_extension(tmp_path):
    about = {"GDTYP": 2, "P_ALP": 33.0, "P_BET": 45.0, "P_GAM": -97.0, "XCENT": -97.0, "YCENT": 40.0}
    about |= {"XORIG": -2_412_000.0, "YORIG": -1_620_000.0, "XCELL": 12_000.0, "YCELL": 12_000.0}
    layers, axes = np.array([[METRES, METRES / 9]]), ("TSTEP", "LAY", "ROW", "COL")
    data = xr.Dataset({"PM25_TOT": (axes, layers), "O3": (axes, layers + 30)}, attrs=about)
    assert_slope(fusion.load(prior_file=saved(data, tmp_path / "COMBINE_ACONC", format="NETCDF3_64BIT")), 0.22)


def test_benmap():
    column, row = np.meshgrid(np.arange(1, 81), np.arange(1, 201))
    table = pd.DataFrame({"Column": column.flat, "Row": row.flat, "Metric": "D24HourMean", "Values": METRES.flat})
    assert_slope(fusion.load(prior_file=csv(table.sample(frac=1, random_state=0))), 0.22)
    refused("D8HourMax", prior_file=csv(table.assign(Metric="D8HourMax")))
    refused("row 2 is not on the 12US2 grid", prior_file=csv(table.assign(Row=table["Row"] - 1)))


def test_geotiff(tmp_path):
    assert_slope(fusion.load(prior_file=geotiff(tmp_path / "field.tif", DEGREES)), 0.31)
    refused("no coordinate system", prior_file=geotiff(tmp_path / "bare.tif", DEGREES, crs=None))


def test_own_pixels_without_nodata(tmp_path):
    path = geotiff(tmp_path / "field.tif", np.where(LON < -122, 0, DEGREES), nodata=0)
    dataset = fusion.load(prior_file=path, cells="own")
    assert dataset.grid.lon.min() == pytest.approx(-121.9)
    assert raw_at(dataset, [-119.75], [36.75]) == pytest.approx(slope(-119.7, 36.7))


def test_a_grid_file_gives_a_raster_its_regions_and_people(tmp_path):
    cells = valley_cells()
    cells = cells.set_geometry(cells.translate(20)).assign(region="Plains", population=10)
    monitors = csv(valley_monitors().eval("lon = lon + 20"))
    path = saved(cf(lon=LON + 20), tmp_path / "field.nc")
    dataset = fusion.load(prior_file=path, grid=csv(cells), monitors=monitors)
    assert raw(dataset) == pytest.approx(slope(dataset.grid.lon - 20, dataset.grid.lat), abs=0.04)
    assert (dataset.areas["region"].names, dataset.people.total) == (("Plains",), 4200)
    refused("does not overlap the grid file", prior_file=path, grid=csv(valley_cells()))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (cf(units="kg m-3"), "units are wrong"),
        (cf().rename(PM25="NO2"), "not PM2.5"),
        (cf(lon=LON + 100), "does not overlap"),
        (cf(DEGREES * np.nan), "none of its cells"),
        (xr.concat([cf(), cf()], "lev"), "surface level"),
    ],
)
def test_refusals(tmp_path, data, cause):
    refused(cause, prior_file=saved(data, tmp_path / "field.nc"))
