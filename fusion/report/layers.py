"""What a map shows and in which colours. The page and the exports share these, so their colours match."""

import math
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from fusion.arrays import Floats
from fusion.errors import InputError
from fusion.monitors import Monitors
from fusion.result import ESTIMATES, Result
from fusion.surfaces import CONCENTRATION, FRACTION, SURFACES

PALETTES = {
    "magma_r": "Cream to purple",
    "viridis": "Viridis",
    "cividis": "Cividis",
    "YlOrRd": "Yellow to red",
    "YlGnBu": "Yellow to blue",
    "PuBu": "White to blue",
    "RdBu_r": "Blue, white, red",
    "BrBG": "Brown, white, green",
    "Greys": "Greys",
}
FOURTH_MAPS = ("variance_reduction", "posterior_sd", "calibrated_sd", "monitor_weight", "shift")


@cache
def palette_colours(name: str) -> tuple[str, ...]:
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

    # Magma ends in black, which would hide outlines and monitors.
    return tuple(to_hex(colour) for colour in colormaps[name](np.linspace(0, 0.88 if name == "magma_r" else 1, 128)))


@dataclass(frozen=True)
class Scale:
    palette: str
    low: float
    high: float
    units: str = CONCENTRATION

    @property
    def percent(self) -> bool:
        return self.units == FRACTION

    def with_choices(self, palette: str | None, low: float | None, high: float | None) -> "Scale":
        low, high = self.low if low is None else low, self.high if high is None else high
        if not -math.inf < low < high < math.inf:
            raise InputError(f"The colour range must rise, but runs from {low:g} to {high:g}.")
        return replace(self, palette=palette or self.palette, low=low, high=high)


@dataclass(frozen=True, eq=False)
class Layer:
    """A value per cell. `dots` colours the monitors on the same scale. `ranked` cells are numbered on the map."""

    title: str
    label: str
    values: Floats
    scale: Scale
    monitors: Monitors
    dots: Floats | None = None
    ranked: list[int] = field(default_factory=list)


def round_up(value: float) -> float:
    """To 1, 2, 3, 4, 6 or 8 times a power of ten: few enough steps that a scale seldom moves."""
    power = 10.0 ** math.floor(math.log10(max(value, 1e-2)))
    return next(step * power for step in (1, 2, 3, 4, 6, 8, 10) if step * power >= value * (1 - 1e-9))


def _near_top(values: Floats, percentile: float = 99) -> float:
    """From at most a few thousand cells, since this runs on every slider move."""
    sample = values[:: max(len(values) // 2000, 1)]
    return float(np.percentile(np.nan_to_num(sample), percentile))


def concentration_scale(*results: Result, model: str = "prior") -> Scale:
    """Set by the readings and the prior's mean, so it holds still while CV or nugget moves."""
    low = min(min(float(result.network.observed.min()), _near_top(result[model], 5)) for result in results)
    high = max(max(_near_top(result.network.observed, 97), _near_top(result[model], 95)) for result in results)
    step = 2.0 if high > 6 else round_up(high / 6)
    return Scale("magma_r", max(step * math.floor(low / step), 0), step * (math.floor(high / step) + 1))


def diverging_scale(values: Floats, units: str = CONCENTRATION, smallest: float = 0.1) -> Scale:
    reach = round_up(max(_near_top(np.abs(values)), smallest))
    return Scale("RdBu_r", -reach, reach, units)


def rising_scale(values: Floats, palette: str = "PuBu") -> Scale:
    return Scale(palette, 0, round_up(_near_top(values)))


def surface_scale(surface: str, *results: Result) -> Scale:
    if surface in ("raw", *ESTIMATES):
        return concentration_scale(*results, model="raw" if surface == "raw" else "prior")
    values = np.concatenate([result[surface] for result in results])
    if surface == "shift":
        return diverging_scale(values, smallest=1)
    if SURFACES[surface].units != FRACTION:
        return rising_scale(values)
    if values.min() < 0:
        return Scale("BrBG", -1, 1, FRACTION)
    return Scale("YlOrRd" if surface == "chance_above" else "YlGnBu", 0, 1, FRACTION)


def surface_layer(result: Result, surface: str, scale: Scale | None = None) -> Layer:
    title, monitors, scale = SURFACES[surface].title, result.network, scale or surface_scale(surface, result)
    if surface in ("raw", *ESTIMATES):
        return Layer(title, "Annual PM2.5", result[surface], scale, monitors, monitors.observed)
    label = {"variance_reduction": "Variance reduction"}.get(surface, title)
    if surface == "chance_above":
        title = f"Chance of being above {result.settings.standard:g} µg/m³"
    elif result.settings.method != "study":
        title = {"posterior_sd": "Posterior SD", "monitor_weight": "Monitor weight (study's update)"}.get(
            surface, title
        )
    return Layer(title, label, result[surface], scale, monitors)


def plate_layers(result: Result, fourth: str = FOURTH_MAPS[0]) -> list[Layer]:
    scale = concentration_scale(result)
    return [*(surface_layer(result, name, scale) for name in ESTIMATES), surface_layer(result, fourth)]


def change_layers(baseline: Result, current: Result, surface: str = "posterior") -> list[Layer]:
    scale, change = surface_scale(surface, baseline, current), current[surface] - baseline[surface]
    before, after = (surface_layer(result, surface, scale) for result in (baseline, current))
    return [
        replace(before, title="Baseline"),
        replace(after, title="Current"),
        Layer("Current − baseline", "Change", change, diverging_scale(change, scale.units), current.network),
    ]


def residual_layer(result: Result) -> Layer:
    errors, blank = result.held_out.errors("posterior"), np.full(len(result.raw), np.nan)
    scale = diverging_scale(np.percentile(np.abs(errors), [95]))
    return Layer("Held-out error at each monitor", "Predicted − observed", blank, scale, result.network, errors)
