"""The cells' outlines in map coordinates."""

from dataclasses import dataclass

import numpy as np
import shapely

from fusion.arrays import Floats, Ints
from fusion.cache import per_dataset
from fusion.dataset import Dataset
from fusion.grid import Grid
from fusion.projection import project


@dataclass(frozen=True, eq=False)
class Rings:
    """Polygons as flat arrays in map coordinates, which cross between processes quickly.

    Ring r is `xy[ring_starts[r]:ring_starts[r + 1]]`, polygon p has the rings from `polygon_starts[p]`, and it
    belongs to cell `cell[p]`. `bounds` has a row per cell.
    """

    xy: Floats
    ring_starts: Ints
    polygon_starts: Ints
    cell: Ints
    bounds: Floats


@per_dataset(1, travels=True)
def cell_rings(dataset: Dataset) -> Rings:
    return rings_in(dataset.grid, dataset.grid.map_crs)


def rings_in(grid: Grid, crs: str) -> Rings:
    _, xy, (ring_starts, polygon_starts, *cell_starts) = shapely.to_ragged_array(grid.shapes, include_z=False)
    # Shapely gives the third level only if some cell has several parts.
    cell = np.repeat(np.arange(len(grid)), np.diff(cell_starts[0]) if cell_starts else 1)
    xy = np.column_stack(project(xy[:, 0], xy[:, 1], grid.crs, crs))
    first_point = ring_starts[polygon_starts[np.searchsorted(cell, np.arange(len(grid)))]]
    bounds = np.hstack([np.minimum.reduceat(xy, first_point), np.maximum.reduceat(xy, first_point)])
    return Rings(xy, ring_starts, polygon_starts, cell, bounds)
