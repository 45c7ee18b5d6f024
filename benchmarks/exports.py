"""`python -m benchmarks.exports`: a printed map against `GeoDataFrame.plot`, and the zip."""

import io
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import geopandas as gpd
from matplotlib.figure import Figure

import fusion
from benchmarks.timing import median_seconds, report
from fusion.export.files import render
from fusion.export.request import Request


def main() -> None:
    dataset = fusion.load()
    grid, result = dataset.grid, fusion.fuse(dataset)
    cells = gpd.GeoDataFrame({"posterior": result["posterior"]}, geometry=grid.shapes, crs=grid.crs).to_crs(
        grid.map_crs
    )
    counties = gpd.GeoSeries([dataset.basemap.borders] if dataset.basemap else [])

    for format in ("png", "svg", "pdf"):

        def theirs(repeat: int, format: str = format) -> None:
            """The same size, with a colour bar, counties and monitors, but no insets, labels or footer."""
            figure = Figure(figsize=(6.5, 8.7))
            axes = cells.plot("posterior", ax=figure.add_subplot(), legend=True, cmap="magma_r")
            counties.plot(ax=axes, color="black", linewidth=0.4)
            axes.scatter(*grid.on_map(result.network.lon, result.network.lat).T)
            figure.savefig(io.BytesIO(), format=format, dpi=300)

        request, peer = Request(what="posterior", format=format), median_seconds(theirs, 3)
        # A copy of the dataset has empty caches.
        fresh = [fusion.fuse(replace(dataset)) for _ in range(5)]
        for label in ("first", "again"):

            def ours(repeat: int, fresh: list[fusion.Result] = fresh, request: Request = request) -> None:
                render(fresh[repeat], request)

            report(f"One map as {format.upper()}, {label}", median_seconds(ours, 5), peer)
    with tempfile.TemporaryDirectory() as out:
        command = [
            str(Path(sys.executable).with_name("pm25-fusion")),
            "export",
            "--what",
            "posterior",
            "--overwrite",
            "--out",
            out,
        ]
        report(
            "One map, whole process",
            median_seconds(lambda _: subprocess.run(command, check=True, capture_output=True), 5),
        )
    report("The whole zip", median_seconds(lambda _: render(fusion.fuse(replace(dataset)), Request(what="zip")), 3))


if __name__ == "__main__":
    main()
