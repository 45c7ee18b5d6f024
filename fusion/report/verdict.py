"""The sentence and four figures that sum up a result. All are worked out afresh at every setting."""

import math
from dataclasses import dataclass

from fusion.health.intervals import burden
from fusion.health.responses import RESPONSES
from fusion.report.table import number
from fusion.result import Result
from fusion.scores import MATERIAL_GAIN
from fusion.variogram import FEWEST_FOR_A_STEADY_FIT

# Held-out errors within this share of each other are a tie.
TIE = 0.01
SUBJECTS = {"study": "Fusion", "regression-kriging": "Regression kriging", "evna": "eVNA"}
SOURCES = {"prior": "the model", "kriged": "the monitors alone"}


@dataclass(frozen=True)
class Card:
    label: str
    value: str
    detail: str
    warns: bool = False


def winners(result: Result) -> list[str]:
    """The surfaces with the lowest held-out error; more than one is a tie."""
    lowest = min(scores.rmse for scores in result.validation.values())
    return [name for name, scores in result.validation.items() if scores.rmse <= lowest * (1 + TIE)]


def headline(result: Result) -> str:
    subject, best = SUBJECTS[result.settings.method], winners(result)
    rmse = {name: max(scores.rmse, 1e-12) for name, scores in result.validation.items()}
    gain = {name: 1 - rmse["posterior"] / rmse[name] for name in SOURCES}
    if best == ["posterior"]:
        slim = (
            f", though the smaller gain is under the study's {MATERIAL_GAIN:.0%} bar"
            if min(gain.values()) < MATERIAL_GAIN
            else ""
        )
        return (
            f"{subject} beats both sources at held-out monitors: {gain['prior']:.1%} less error than the model "
            f"and {gain['kriged']:.1%} less than the monitors alone{slim}."
        )
    rivals = " and ".join(SOURCES[name] for name in best if name != "posterior")
    if "posterior" in best:
        return f"{subject} ties with {rivals} at held-out monitors: their errors are within {TIE:.0%}."
    excess = rmse["posterior"] / rmse[best[0]] - 1
    advice = " A biased model that is trusted makes fusion worse." if best == ["kriged"] and subject == "Fusion" else ""
    return f"{subject} loses to {rivals} at held-out monitors, with {excess:.1%} more error.{advice}"


def cautions(result: Result) -> list[str]:
    notes = []
    if len(result.network) < FEWEST_FOR_A_STEADY_FIT:
        notes.append(f"With only {len(result.network)} monitors the variogram is unreliable, and so are these scores.")
    if result.dataset.model(result.settings).fitted_to_monitors:
        notes.append("This model was calibrated to monitors, which flatters its scores.")
    return notes


def cards(result: Result) -> list[Card]:
    prior, kriged, fused = result.validation.values()
    monitors, sd = len(result.network), result["posterior_sd"].mean()
    if math.isnan(fused.coverage95):
        held = Card(
            "95% intervals that held", "none given", f"eVNA has no variance; maps use its error, {fused.rmse:.2f}"
        )
    else:
        kind = "assumed" if result.settings.method == "study" else "fitted"
        detail = f"{round(fused.coverage95 * monitors)} of {monitors}; {kind} SD {sd:.2f}, real error {fused.rmse:.2f}"
        held = Card("95% intervals that held", f"{fused.coverage95:.0%}", detail, warns=fused.coverage95 < 0.9)
    return [
        Card(
            "Held-out error (RMSE)",
            f"{fused.rmse:.2f} µg/m³",
            f"model {prior.rmse:.2f}, monitors alone {kriged.rmse:.2f}",
        ),
        held,
        Card(
            "Mean variance reduction",
            number(result["variance_reduction"].mean(), ".1%"),
            "grows with CV, so it is not a quality score",
        ),
        _deaths_card(result),
    ]


def _deaths_card(result: Result) -> Card:
    label = f"Deaths a year at {RESPONSES[result.settings.response].lowest_age}+"
    if not result.deaths:
        return Card(label, "–", "needs people and their death rates")
    deaths = burden(result)
    return Card(label, f"{deaths.count[-1]:,.0f}", f"95% interval {deaths.low[-1]:,.0f} to {deaths.high[-1]:,.0f}")


def verdict(result: Result) -> str:
    """The headline and the cards as one paragraph."""
    figures = (f"{card.label}: {card.value} ({card.detail})." for card in cards(result))
    return " ".join([headline(result), *cautions(result), *figures])
