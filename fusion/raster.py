"""Images of which cell lies under each pixel. One such image per view serves every surface and every setting."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import shapely

from fusion.arrays import Floats, Ints
from fusion.cache import per_dataset
from fusion.dataset import Dataset
from fusion.projection import project

if TYPE_CHECKING:
    from fusion.viewport import Viewport

NO_CELL = -1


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


@per_dataset(1)
def cell_rings(dataset: Dataset) -> Rings:
    grid = dataset.grid
    parts, cell = shapely.get_parts(grid.shapes, return_index=True)
    _, xy, (ring_starts, polygon_starts) = shapely.to_ragged_array(parts, include_z=False)
    xy = np.column_stack(project(xy[:, 0], xy[:, 1], grid.crs, grid.map_crs))
    first_point = ring_starts[polygon_starts[np.searchsorted(cell, np.arange(len(grid)))]]
    bounds = np.hstack([np.minimum.reduceat(xy, first_point), np.maximum.reduceat(xy, first_point)])
    return Rings(xy, ring_starts, polygon_starts, cell, bounds)


def _in_view(rings: Rings, view: "Viewport") -> Ints:
    west, south, east, north = view.bounds
    boxes = rings.bounds[rings.cell]
    return np.flatnonzero((boxes[:, 0] < east) & (boxes[:, 2] > west) & (boxes[:, 1] < north) & (boxes[:, 3] > south))


def datashader_image(rings: Rings, view: "Viewport", width: int, height: int) -> Ints:
    """Rows run from south to north. The first call in a process compiles for several seconds."""
    import datashader
    import pyarrow as pa
    from spatialpandas import GeoDataFrame
    from spatialpandas.geometry import PolygonArray

    shown = _in_view(rings, view)
    if not len(shown):
        return np.full((height, width), NO_CELL, dtype=np.int32)
    points = pa.ListArray.from_arrays(2 * rings.ring_starts.astype(np.int32), rings.xy.ravel())
    polygons = pa.ListArray.from_arrays(rings.polygon_starts.astype(np.int32), points).take(shown)
    frame = GeoDataFrame({"geometry": PolygonArray(polygons), "cell": rings.cell[shown].astype(float)})
    west, south, east, north = view.bounds
    canvas = datashader.Canvas(width, height, (west, east), (south, north))
    return np.nan_to_num(canvas.polygons(frame, "geometry", datashader.max("cell")).data, nan=NO_CELL).astype(np.int32)


def gdal_image(rings: Rings, view: "Viewport", width: int, height: int) -> Ints:
    """The same image with nothing to compile, for one-off uses such as an export."""
    shown, points = _in_view(rings, view), rings.xy.tolist()
    ring_starts, polygon_starts = rings.ring_starts.tolist(), rings.polygon_starts.tolist()

    def polygon(part: int) -> dict[str, object]:
        own = range(polygon_starts[part], polygon_starts[part + 1])
        return {"type": "Polygon", "coordinates": [points[ring_starts[ring] : ring_starts[ring + 1]] for ring in own]}

    return _burn(list(zip(map(polygon, shown.tolist()), rings.cell[shown].tolist(), strict=True)), view, width, height)


def clipped(image: Ints, coast: shapely.Geometry | None, view: "Viewport") -> Ints:
    if coast is None:
        return image
    inside = shapely.clip_by_rect(coast, *view.bounds)
    height, width = image.shape
    return np.where(_burn([] if inside.is_empty else [(inside, 0)], view, width, height) == 0, image, NO_CELL)


def _burn(shapes: list[tuple[object, int]], view: "Viewport", width: int, height: int) -> Ints:
    from rasterio.features import rasterize
    from rasterio.transform import Affine

    west, south, _, _ = view.bounds
    image = np.full((height, width), NO_CELL, dtype=np.int32)
    if shapes:
        rasterize(shapes, out=image, transform=Affine(view.width / width, 0, west, 0, view.height / height, south))
    return image


def look_up(values: Floats, image: Ints) -> Floats:
    return np.append(values, np.nan)[image]
