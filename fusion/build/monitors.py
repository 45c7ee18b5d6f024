"""One annual mean per California site and year, 2014 to 2024."""

from pathlib import Path

import numpy as np
import pandas as pd

from fusion.readers.monitors import read_monitors
from fusion.readers.options import Reading
from fusion.readers.source import Source

DESIGN_VALUE_RULE = "EPA's valid design-value site means, which appear to leave out approved exceptional events"
RULES = dict.fromkeys(range(2014, 2023), DESIGN_VALUE_RULE) | {
    2023: "median of the site's AirData rows, where an instrument is at least 50% complete in every quarter",
    2024: "median over the site's complete instruments in AirData, exceptional events included",
}
COLUMNS = ["year", "site", "name", "lon", "lat", "observed"]
SAME_SITE_DEGREES = 0.005


def monitor_table(source: Path) -> pd.DataFrame:
    folder = source / "monitors"
    sites = pd.read_csv(folder / "aqs_sites.zip", dtype=str).query("`State Code` == '06'")
    sites = sites.set_index(sites["State Code"] + sites["County Code"] + sites["Site Number"])
    table = pd.concat([_design_values(folder)[COLUMNS], _year_2023(folder, sites), _year_2024(folder)])
    fallback = table["site"].map(sites["Local Site Name"].fillna(sites["Address"]))
    table["name"] = table["name"].fillna(fallback).fillna(table["site"]).str.strip()
    return table[COLUMNS].sort_values(["year", "site"], ignore_index=True)


def _design_values(folder: Path) -> pd.DataFrame:
    table = pd.read_csv(folder / "design_value_site_means_2014_2023_california.csv", dtype={"site": str})
    names = {"site_name": "name", "longitude": "lon", "latitude": "lat", "ann_mean": "observed"}
    return table.query("ann_mean_valid == 'Y' and year < 2023").rename(columns=names)


def _year_2023(folder: Path, sites: pd.DataFrame) -> pd.DataFrame:
    rows = pd.read_csv(folder / "airdata_annual_2023_ten_columns.csv", dtype={"site_id": str})
    rows = rows.query("state == 'California'")
    county_code = sites.groupby("County Name")["County Code"].first()
    table = rows.groupby(("06" + rows["county"].map(county_code) + rows["site_id"]).rename("site")).agg(
        lon=("lon", "first"), lat=("lat", "first"), observed=("pm25_mean", "median")
    )
    quarters = pd.read_csv(folder / "aqs_quarterly_2023_california.csv").query("observation_percent >= 50")
    near = (np.abs(table[["lon"]].to_numpy() - quarters["longitude"].to_numpy()) < SAME_SITE_DEGREES) & (
        np.abs(table[["lat"]].to_numpy() - quarters["latitude"].to_numpy()) < SAME_SITE_DEGREES
    )
    complete = [quarters["quarter"][row].nunique() == 4 for row in near]
    return table[complete].reset_index().assign(year=2023)


def _year_2024(folder: Path) -> pd.DataFrame:
    table = read_monitors(Source.of(folder / "annual_conc_by_monitor_2024.zip"), Reading()).means.table
    return (
        table[table["site"].str.startswith("06") & table["complete"]]
        .astype({"year": int})
        .replace({"name": {"": None}})
    )
