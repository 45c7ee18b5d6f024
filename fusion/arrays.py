"""Array types shared by the whole engine."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]


class ReadOnlyArrays:
    """Base for frozen dataclasses whose arrays all visitors share, so that none can be edited in place."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            for item in value.values() if isinstance(value, Mapping) else [value]:
                if isinstance(item, np.ndarray):
                    item.flags.writeable = False
