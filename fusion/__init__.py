"""Fuse a modelled PM2.5 surface with monitors.

>>> import fusion
>>> result = fusion.fuse(fusion.load(), fusion.Settings(cv=0.25))
"""

from fusion.dataset import Dataset
from fusion.engine import fuse
from fusion.errors import InputError
from fusion.loading import load
from fusion.result import Result
from fusion.settings import Settings

__all__ = ["Dataset", "InputError", "Result", "Settings", "fuse", "load"]
