"""One map: composed with HoloViews and GeoViews, then wired so that a move sends only a value per cell."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cartopy.crs as ccrs
import geoviews as gv
import holoviews as hv
import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource, CustomJS, CustomJSTransform, HoverTool, LinearColorMapper, Range1d
from bokeh.transform import transform

from dashboards import markup
from dashboards.browser import asset
from dashboards.visit import Visit
from fusion.report.chart import INK
from fusion.report.layers import Layer, palette_colours

LABEL_PIXELS = 10


@dataclass(frozen=True)
class Shared:
    """What all maps of a group draw alike, sent to the browser once for them all."""

    x_range: Range1d
    y_range: Range1d
    cells: ColumnDataSource
    borders: ColumnDataSource
    highways: ColumnDataSource
    cities: ColumnDataSource


@lru_cache(maxsize=8)
def _composition(map_crs: str) -> hv.Overlay:
    """The layers and their style, with stand-in data. They are in the map's own projection, so none is reprojected."""
    crs = ccrs.Projection(map_crs)
    crs.bounds = (-2e7, 2e7, -2e7, 2e7)
    line, point = [np.array([[0.0, 0.0], [1.0, 1.0]])], {"x": [0.0], "y": [0.0], "text": [""]}
    return hv.Overlay(
        [
            hv.Image(np.zeros((2, 2))).opts(colorbar=False, backend="bokeh"),
            gv.Path(line, ["x", "y"], crs=crs).opts(color="white", line_width=1, alpha=0.75, backend="bokeh"),
            gv.Path(line, ["x", "y"], crs=crs).opts(color=INK, line_width=0.6, alpha=0.5, backend="bokeh"),
            gv.Points(point, ["x", "y"], [], crs=crs).opts(size=5.5, line_color=INK, line_width=0.7, backend="bokeh"),
            hv.Labels(point, ["x", "y"], "text").opts(
                text_font_size=f"{LABEL_PIXELS}px", text_color=INK, backend="bokeh"
            ),
        ]
    ).opts(
        hv.opts.Overlay(
            projection=crs, xaxis=None, yaxis=None, toolbar=None, border=0, show_legend=False, backend="bokeh"
        ),
        *(
            options(default_tools=[], projection=crs, backend="bokeh")
            for options in (hv.opts.Image, hv.opts.Path, hv.opts.Points, hv.opts.Labels)
        ),
    )


class MapPanel:
    def __init__(self, visit: Visit, shared: Shared, title: Any = None) -> None:
        self.visit = visit
        self.values = ColumnDataSource({"value": np.zeros(0, np.float32)}, name="cell values")
        self.dots = ColumnDataSource({name: [] for name in ("x", "y", "value", "name", "reading")}, name="monitors")
        self.colours = LinearColorMapper(palette=["white"], low=0, high=1, nan_color=(0, 0, 0, 0))
        self.figure = hv.render(_composition(visit.state.dataset.grid.map_crs), backend="bokeh")
        self._wire(shared)
        self.title, self.legend = visit.html(), visit.html()
        self.layout = visit.box(
            "map", title or self.title, visit.box("frame", pn.pane.Bokeh(self.figure, margin=0)), self.legend
        )
        self._layer: Layer | None = None

    def _wire(self, shared: Shared) -> None:
        figure = self.figure
        self.image, highways, borders, self.monitors, cities = figure.renderers
        sources = (shared.cells, shared.highways, shared.borders, self.dots, shared.cities)
        for renderer, source in zip(figure.renderers, sources, strict=True):
            renderer.update(
                data_source=source, selection_glyph=None, nonselection_glyph=None, muted_glyph=None, hover_glyph=None
            )
        lookup = CustomJSTransform(args={"values": self.values}, v_func=asset("look_up.js"))
        self.values.js_on_change("data", CustomJS(args={"lookup": lookup}, code="lookup.change.emit()"))
        self.image.glyph.update(image=transform("cells", lookup), color_mapper=self.colours)
        self.monitors.glyph.fill_color = transform("value", self.colours)
        cities.glyph.update(
            text="text",
            background_fill_color="white",
            background_fill_alpha=0.7,
            padding=(2, 0),
            border_radius=2,
            y_offset=-8,
        )
        figure.update(
            x_range=shared.x_range,
            y_range=shared.y_range,
            sizing_mode="stretch_both",
            title=None,
            below=[],
            left=[],
            center=[],
            min_border=0,
            outline_line_color=None,
            background_fill_color=None,
            border_fill_color=None,
            output_backend="canvas",
            lod_threshold=None,
            js_property_callbacks={},
            tools=[
                HoverTool(
                    renderers=[self.monitors],
                    tooltips="@name: <b>@reading{0.00}</b> µg/m³",
                    attachment="above",
                    visible=False,
                )
            ],
        )

    def show(self, layer: Layer) -> None:
        last, self._layer = self._layer, layer
        if last is None or not (
            last.values is layer.values or np.array_equal(last.values, layer.values, equal_nan=True)
        ):
            self.values.data = {"value": layer.values.astype(np.float32)}
        if last is None or last.monitors is not layer.monitors or not np.array_equal(last.dots, layer.dots):  # type: ignore[arg-type]
            monitors = layer.monitors
            x, y = self.visit.state.dataset.grid.on_map(monitors.lon, monitors.lat).T
            value = np.full(len(x), np.nan) if layer.dots is None else layer.dots
            self.dots.data = {"x": x, "y": y, "value": value, "name": list(monitors.name), "reading": monitors.observed}
            self.monitors.glyph.size = 3.5 if layer.dots is None else 8 if np.isnan(layer.values).all() else 5.5
        if last is None or (last.scale, last.title, last.label) != (layer.scale, layer.title, layer.label):
            scale = layer.scale
            self.colours.update(palette=palette_colours(scale.palette), low=scale.low, high=scale.high)
            self.values.tags = [layer.title, scale.units]
            self.title.object, self.legend.object = markup.heading(layer.title), markup.legend(layer)
