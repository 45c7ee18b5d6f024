"""What an answer holds, and the columns that several answers share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fusion.areas import area_weights, per
from fusion.health.intervals import Deaths
from fusion.health.responses import DOLLAR_YEAR, DOLLARS_PER_DEATH
from fusion.report.chart import Chart
from fusion.report.layers import Layer
from fusion.report.table import Column, Table
from fusion.result import Result


@dataclass(frozen=True, eq=False)
class Answer:
    sentence: str
    layer: Layer
    tables: Sequence[Table]
    chart: Chart | None = None


def residents(result: Result) -> np.ndarray:
    return area_weights(result.dataset, result.settings.areas, "population")[1]


def death_columns(deaths: Deaths, people: np.ndarray, label: str = "Deaths a year") -> list[Column]:
    return [
        Column("deaths", label, deaths.count, ",.0f"),
        Column("low", "95% from", deaths.low, ",.0f"),
        Column("high", "to", deaths.high, ",.0f"),
        Column("per_100k", "Per 100,000 people", 1e5 * per(deaths.count, people), ".1f"),
    ]


def dollar_column(deaths: Deaths) -> Column:
    return Column("dollars", "Value", deaths.count * DOLLARS_PER_DEATH / 1e6, ",.0f", f"million {DOLLAR_YEAR} $")


def total_in_words(deaths: Deaths) -> str:
    return f"{deaths.count[-1]:,.0f} deaths a year (95% interval {deaths.low[-1]:,.0f} to {deaths.high[-1]:,.0f})"
