"""Deaths with 95% intervals that hold both the coefficient's error and the map's."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from fusion.arrays import Floats
from fusion.health.deaths import baseline_deaths
from fusion.health.map_error import map_error_sd
from fusion.health.responses import RESPONSES, Response
from fusion.result import Result
from fusion.scores import Z95


@dataclass(frozen=True, eq=False)
class Deaths:
    """Deaths a year in each of some groups. `coefficient_sd` is 0 where a function has no confirmed error."""

    count: Floats
    baseline: Floats
    coefficient_sd: Floats
    map_sd: Floats

    @property
    def margin(self) -> Floats:
        return Z95 * np.hypot(self.coefficient_sd, self.map_sd)

    @property
    def low(self) -> Floats:
        """A count that is not negative gets no negative bound."""
        return np.where(self.count >= 0, np.maximum(self.count - self.margin, 0), self.count - self.margin)

    @property
    def high(self) -> Floats:
        return self.count + self.margin


def deaths_from(result: Result, response: Response, baseline: csr_array, excess: Floats, slope: Floats) -> Deaths:
    """Deaths from an `excess` concentration, which changes by `slope` per unit of error in the map.

    Both errors are carried by the delta method, which is close because β·C is far below 1.
    """
    surviving = np.exp(-response.beta * excess)
    return Deaths(
        count=baseline @ (1 - surviving),
        baseline=baseline.sum(axis=1),
        coefficient_sd=np.abs(baseline @ (excess * surviving)) * (response.se or 0),
        map_sd=map_error_sd(result, baseline, response.beta * surviving * slope),
    )


def burden(result: Result, response: Response | None = None, baseline: csr_array | None = None) -> Deaths:
    """Under the posterior. By default, with the chosen function for each area and then the total."""
    settings = result.settings
    response = response or RESPONSES[settings.response]
    if baseline is None:
        baseline = baseline_deaths(result.dataset, settings.areas, response.lowest_age)
    above = result["posterior"] - settings.counterfactual
    # Error matters only as far as a cell may be above the counterfactual.
    slope = ndtr(above / np.maximum(result["calibrated_sd"], 1e-12)) if settings.counterfactual else np.ones(len(above))
    return deaths_from(result, response, baseline, np.maximum(above, 0), slope)
