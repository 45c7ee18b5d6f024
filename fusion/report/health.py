"""The health questions. Each answer is a sentence first, then a map and its tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from fusion.areas import area_means, area_weights, per
from fusion.health.deaths import baseline_deaths
from fusion.health.groups import COMMUNITIES, communities, community_baseline, races
from fusion.health.intervals import Deaths, burden, burden_among
from fusion.health.map_error import map_error_sd
from fusion.health.responses import DOLLAR_YEAR, DOLLARS_PER_DEATH, RESPONSES
from fusion.health.scenario import clean_up, deaths_avoided
from fusion.people import share_of_bands
from fusion.report.chart import BLUE, INK, Chart, Mark, rule
from fusion.report.layers import Layer, diverging_scale, rising_scale, surface_layer
from fusion.report.places import place_name
from fusion.report.table import Column, Table, number
from fusion.report.tables import area_column
from fusion.result import Result
from fusion.scores import Z95
from fusion.siting import planned_sd, rank_sites, siting_weights
from fusion.surfaces import CONCENTRATION

LIKELY = 0.9


@dataclass(frozen=True, eq=False)
class Answer:
    sentence: str
    layer: Layer
    tables: Sequence[Table]
    chart: Chart | None = None


def _residents(result: Result) -> np.ndarray:
    return area_weights(result.dataset, result.settings.areas, "population")[1]


def _death_columns(deaths: Deaths, people: np.ndarray, label: str = "Deaths a year") -> list[Column]:
    return [
        Column("deaths", label, deaths.count, ",.0f"),
        Column("low", "95% from", deaths.low, ",.0f"),
        Column("high", "to", deaths.high, ",.0f"),
        Column("per_100k", "Per 100,000 people", 1e5 * per(deaths.count, people), ".1f"),
    ]


def _dollars(deaths: Deaths) -> Column:
    return Column("dollars", "Value", deaths.count * DOLLARS_PER_DEATH / 1e6, ",.0f", f"million {DOLLAR_YEAR} $")


def _total(deaths: Deaths) -> str:
    return f"{deaths.count[-1]:,.0f} deaths a year (95% interval {deaths.low[-1]:,.0f} to {deaths.high[-1]:,.0f})"


def _response_table(result: Result) -> tuple[Table, list[Deaths]]:
    known = np.isfinite(result.dataset.people.deaths[0])  # type: ignore[union-attr, index]
    usable = [response for response in RESPONSES.values() if known[share_of_bands(response.lowest_age) > 0].all()]
    totals = [
        burden_among(result, each, baseline_deaths(result.dataset, "region", each.lowest_age)[[-1]]) for each in usable
    ]
    columns = [
        Column("response", "Function", [response.label for response in usable]),
        Column("ages", "Ages", [f"{response.lowest_age}+" for response in usable]),
        Column("deaths", "Deaths a year", [each.count[0] for each in totals], ",.0f"),
        Column("margin95", "95% ±", [each.margin[0] for each in totals], ",.0f"),
        Column("map_margin95", "from the map", [Z95 * each.map_sd[0] for each in totals], ",.0f"),
        Column(
            "coefficient_margin95",
            "from the coefficient",
            [Z95 * each.coefficient_sd[0] or np.nan for each in totals],
            ",.0f",
        ),
    ]
    note = (
        "The two parts add in quadrature. Where a coefficient has no confirmed error, the interval holds "
        "the map's alone."
    )
    return Table("deaths_by_function", "Under each concentration-response function", columns, note), totals


def deaths_answer(result: Result) -> Answer:
    settings, deaths = result.settings, burden(result)
    response, columns = RESPONSES[settings.response], _death_columns(deaths, _residents(result))
    by_function, totals = _response_table(result)
    counts = [each.count[0] for each in totals]
    more = (
        ", which matters more than either"
        if np.ptp(counts) / 2 > Z95 * max(deaths.map_sd[-1], deaths.coefficient_sd[-1])
        else ""
    )
    coefficient = (
        f"the coefficient's ±{Z95 * deaths.coefficient_sd[-1]:,.0f}"
        if response.se
        else "the coefficient's is not confirmed"
    )
    sentence = (
        f"PM2.5 above {settings.counterfactual:g} µg/m³ accounts for {_total(deaths)} at ages {response.lowest_age}+. "
        f"The map's error gives ±{Z95 * deaths.map_sd[-1]:,.0f} and {coefficient}. "
        f"The choice of function gives {min(counts):,.0f} to {max(counts):,.0f}{more}."
    )
    rate = np.asarray(columns[-1].values)[result.dataset.areas[settings.areas].codes]
    layer = Layer("Deaths by area", "Deaths a year", rate, rising_scale(rate, "YlOrRd", "per 100,000"), result.network)
    table = Table(
        "deaths", f"Deaths ({response.label})", [area_column(result), *columns, _dollars(deaths)], ends_with_total=True
    )
    return Answer(sentence, layer, [table, by_function])


def standard_answer(result: Result) -> Answer:
    standard, chance = result.settings.standard, result["chance_above"]
    weights, people = area_weights(result.dataset, result.settings.areas, "population")
    expected, likely, possible = weights @ chance, weights @ (chance >= LIKELY), weights @ (chance >= 1 - LIKELY)
    columns = [
        area_column(result),
        Column("people", "People", people, ",.0f"),
        Column("expected", "Expected above", expected, ",.0f"),
        Column("share", "Share", per(expected, people), ".0%"),
        Column("on_map", "Above on the fused map", weights @ (result["posterior"] > standard), ",.0f"),
        Column("likely", f"Chance {LIKELY:.0%}+", likely, ",.0f"),
        Column("possible", f"Chance {1 - LIKELY:.0%}+", possible, ",.0f"),
    ]
    sentence = (
        f"About {expected[-1] / 1e6:.1f} million people ({expected[-1] / people[-1]:.0%}) live where the air is above "
        f"{standard:g} µg/m³. For {likely[-1] / 1e6:.1f} million the chance is at least {LIKELY:.0%}. This is not an "
        "attainment finding, which rests on three-year design values at monitors."
    )
    note = "“Expected” counts each person by the calibrated chance that their cell is above the standard."
    table = Table("standard", f"People above {standard:g} µg/m³", columns, note, ends_with_total=True)
    return Answer(sentence, surface_layer(result, "chance_above"), [table])


def equity_answer(result: Result) -> Answer:
    dataset, fused = result.dataset, result["posterior"]
    status, by_race = communities(dataset), races(dataset)
    response = RESPONSES[result.settings.response]
    deaths = burden_among(result, response, community_baseline(dataset, response.lowest_age))
    exposure, race_exposure = status.mean(fused), by_race.mean(fused)
    margin = Z95 * map_error_sd(result, csr_array(status.shares[[0]] - status.shares[[1]]))[0]
    sentence = (
        f"People in SB 535 disadvantaged communities breathe {number(exposure[0], '.2f')} µg/m³, against "
        f"{number(exposure[1], '.2f')} for everyone else: a gap of {number(exposure[0] - exposure[1], '+.2f')} "
        f"(95% margin ±{margin:.2f})."
    )
    columns = [
        Column("community", "", COMMUNITIES),
        Column("people", "People", status.people, ",.0f"),
        Column("exposure", "Exposure", exposure, ".2f", CONCENTRATION),
        Column("calibrated_sd", "Calibrated SD", status.mean(result["calibrated_sd"]), ".2f", CONCENTRATION),
        *_death_columns(deaths, status.people),
    ]
    note = (
        "People are placed at block-group centres, status and race come from census tracts, and death rates from "
        "counties. The bundled CMAQ and InMAP fields are 12 km, so gaps near roads and ports are understated. Deaths "
        "per 100,000 are not adjusted for age."
    )
    race_columns = [
        Column("group", "Group", by_race.names),
        Column("people", "People", by_race.people, ",.0f"),
        Column("exposure", "Exposure", race_exposure, ".2f", CONCENTRATION),
        Column("gap", "Against everyone", race_exposure - race_exposure[-1], "+.2f", CONCENTRATION),
    ]
    overlap = "Groups overlap, except “White, not Hispanic” and “Hispanic or Latino”."
    marks = [
        Mark("bars", (race_exposure - race_exposure[-1])[:-1], np.arange(len(race_exposure) - 1), BLUE),
        rule(0, INK, dashed=False),
    ]
    chart = Chart("exposure_by_race", "Exposure against the average", "µg/m³", "", marks, rows=by_race.names[:-1])
    lived_in = np.where(status.shares[[0]].toarray()[0] > 0, fused, np.nan)
    layer = replace(surface_layer(result, "posterior"), title="Disadvantaged communities", values=lived_in)
    tables = [
        Table("equity", "Population-weighted exposure and deaths", columns, note),
        Table("race", "Exposure by race and ethnicity", race_columns, overlap, ends_with_total=True),
    ]
    return Answer(sentence, layer, tables, chart)


def scenario_answer(result: Result) -> Answer:
    dataset, settings, change = result.dataset, result.settings, clean_up(result)
    avoided = deaths_avoided(result, change)
    scaled = ", ".join(f"{name} by {factor:g}" for name, factor in settings.cut_sectors)
    action = {
        "percent": f"Cutting PM2.5 by {settings.cut:.0%}",
        "rollback": f"Rolling PM2.5 back to {settings.standard:g} µg/m³",
        "sectors": f"Scaling {scaled or 'no sector'}",
    }[settings.scenario]
    where = f"in {', '.join(settings.cut_regions)}" if settings.cut_regions else "everywhere"
    sentence = f"{action} {where} avoids {_total(avoided)}."
    fall = Column(
        "fall", "Fall in exposure", area_means(dataset, settings.areas, "population", change.fall), ".2f", CONCENTRATION
    )
    columns = [
        area_column(result),
        fall,
        *_death_columns(avoided, _residents(result), "Deaths avoided"),
        _dollars(avoided),
    ]
    tables = [Table("clean_up", "Deaths avoided a year", columns, ends_with_total=True)]
    if dataset.people and dataset.people.disadvantaged is not None:
        status, by_race = communities(dataset), races(dataset)
        by_status = deaths_avoided(result, change, community_baseline(dataset, RESPONSES[settings.response].lowest_age))
        if avoided.count[-1] > 0:
            sentence += (
                f" Disadvantaged communities, with {status.people[0] / status.people.sum():.0%} of the people, get "
                f"{by_status.count[0] / avoided.count[-1]:.0%} of that gain."
            )
        who = [
            Column("group", "Group", [*status.names, *by_race.names]),
            Column(
                "fall",
                "Fall in exposure",
                np.append(status.mean(change.fall), by_race.mean(change.fall)),
                ".2f",
                CONCENTRATION,
            ),
            Column(
                "deaths",
                "Deaths avoided",
                [*by_status.count, *[np.nan] * (len(by_race.names) - 1), avoided.count[-1]],
                ",.0f",
            ),
        ]
        tables.append(Table("who_gains", "Who gains", who, ends_with_total=True))
    scale = diverging_scale(change.fall) if change.fall.min() < 0 else rising_scale(change.fall, "YlGnBu")
    return Answer(sentence, Layer("Fall in PM2.5", "Fall", change.fall, scale, result.network), tables)


def siting_answer(result: Result) -> Answer:
    dataset, settings, ranking, sd = result.dataset, result.settings, rank_sites(result), planned_sd(result)
    places = [place_name(dataset, cell) for cell in ranking.cells]
    columns = [
        Column("rank", "Rank", np.arange(1, len(places) + 1), ".0f"),
        Column("place", "Place", places),
        Column("lon", "Longitude", dataset.grid.lon[ranking.cells], ".3f"),
        Column("lat", "Latitude", dataset.grid.lat[ranking.cells], ".3f"),
        Column("variance_reduction", "Variance removed", ranking.gain, ".1%"),
        Column("cumulative", "In all", ranking.gain.cumsum(), ".1%"),
    ]
    sentence = "No further site lowers the variance."
    if places:
        sentence = (
            f"The best next site ({places[0]}) removes {ranking.gain[0]:.1%} of the population-weighted "
            "kriging variance"
        )
        sentence += f"; the best {len(places)} remove {ranking.gain.sum():.1%}." if len(places) > 1 else "."
    if settings.added or settings.removed:
        weights = siting_weights(dataset, settings.favour)
        change = float(weights @ sd**2 / (weights @ result.kriged.variance)) - 1
        edits = f"{len(settings.added)} added and {len(settings.removed)} switched off"
        sentence = f"With {edits}, that variance changes by {number(change, '+.1%')}. {sentence}"
    note = (
        "Each site assumes that those above it are built. A hypothetical monitor has no reading, so it "
        "moves variance only."
    )
    layer = Layer(
        "Kriging SD and the next sites",
        "Kriging SD",
        sd,
        rising_scale(result["kriged_sd"]),
        result.network.without(settings.removed),
        ranked=ranking.cells.tolist(),
    )
    return Answer(sentence, layer, [Table("sites", "Next monitor sites", columns, note)])


QUESTIONS: dict[str, tuple[str, Callable[[Result], Answer]]] = {
    "deaths": ("How many deaths?", deaths_answer),
    "standard": ("Who is above the standard?", standard_answer),
    "equity": ("Who breathes the most?", equity_answer),
    "clean-up": ("What would a clean-up save?", scenario_answer),
    "siting": ("Where should the next monitor go?", siting_answer),
}
