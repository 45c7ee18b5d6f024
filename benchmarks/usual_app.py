"""The peer for the page: four `rasterize(gv.Polygons)` DynamicMaps over PyKrige, with two HTML tables.

Kriging is cached per nugget, and the cells are projected once. They are a GeoDataFrame, as is usual with GeoViews;
with `--args tuned` they are converted once to spatialpandas, which spares Datashader that work on every move.
"""

import sys
from functools import lru_cache
from typing import Any

import cartopy.crs as ccrs
import datashader
import geopandas as gpd
import geoviews as gv
import holoviews as hv
import numpy as np
import panel as pn
import spatialpandas
from holoviews.operation.datashader import rasterize

import fusion
from benchmarks import peer

gv.extension("bokeh")
start = fusion.fuse(fusion.load())
grid, monitors = start.dataset.grid, start.network
cells = gpd.GeoDataFrame(geometry=grid.shapes, crs=grid.crs).to_crs(3857)
if "tuned" in sys.argv:
    cells = spatialpandas.GeoDataFrame(cells)
table = start.surfaces[["region", "population"]].to_dataframe()[["region", "population"]]
sliders = [
    pn.widgets.FloatSlider(label="CV", start=0.01, end=1, step=0.01, value=0.1),
    pn.widgets.FloatSlider(label="Nugget", start=0, end=10, step=0.05, value=0),
    pn.widgets.FloatSlider(label="Rescale", start=0, end=1, step=0.01, value=1),
]


@lru_cache(maxsize=1)
def kriged(nugget: float) -> Any:
    peer.leave_one_out(monitors, start.variogram, nugget)
    return peer.krige(monitors, start.variogram, nugget, grid.lon, grid.lat)


@lru_cache(maxsize=1)
def surfaces(cv: float, nugget: float, rescale: float) -> dict[str, np.ndarray]:
    prior, (mean, variance) = (1 - rescale) * start.raw + rescale * start["prior"], kriged(nugget)
    weight = (cv * prior) ** 2 / ((cv * prior) ** 2 + variance - nugget)
    return {"prior": prior, "kriged": mean, "posterior": prior + weight * (mean - prior), "reduction": weight}


def one_map(name: str) -> Any:
    def polygons(*values: float) -> Any:
        return gv.Polygons(cells.assign(**{name: surfaces(*values)[name]}), vdims=[name], crs=ccrs.GOOGLE_MERCATOR)

    image = rasterize(hv.DynamicMap(pn.bind(polygons, *sliders)), aggregator=datashader.mean(name))
    return image.opts(frame_width=280, frame_height=320, xaxis=None, yaxis=None, cmap="magma_r", tools=["hover"])


def tables(*values: float) -> str:
    frame = table.assign(**surfaces(*values))
    deaths = (1 - np.exp(-0.00705 * frame[["prior", "kriged", "posterior"]])).mul(frame["population"], axis=0)
    return frame.groupby("region").mean().to_html() + deaths.groupby(frame["region"]).sum().to_html()


maps = hv.Layout([one_map(name) for name in ("prior", "kriged", "posterior", "reduction")])
pn.Column(pn.Row(*sliders), maps, pn.pane.HTML(pn.bind(tables, *sliders))).servable()
