"""Any table with longitude, latitude and a value."""

import re

import numpy as np
import pandas as pd

from fusion.errors import InputError
from fusion.readers.columns import coordinate_columns, value_columns
from fusion.readers.options import Reading
from fusion.readers.sheet import Sheet
from fusion.readers.site_means import DAILY_RULE, SiteMeans, by_site, dates, from_days, without_sentinels
from fusion.readers.vocabulary import SITE_ID, SITE_NAME, check_pm25

DESCRIBES_VALUES = re.compile(r"units?|unitsofmeasure|pollutant|parameter(name)?")


def read_plain(sheet: Sheet, reading: Reading) -> SiteMeans:
    coordinates = coordinate_columns(sheet, reading.lon_column, reading.lat_column)
    if coordinates is None:
        raise InputError(
            f"it has no coordinates: its columns are {', '.join(sheet.names[:12]):.300}. Add longitude and latitude "
            "columns, or name them with --lon-column and --lat-column."
        )
    value = value_columns(
        sheet, [reading.monitor_column] if reading.monitor_column else [], "monitor_column", coordinates
    )[0]
    for name in sheet.matching(DESCRIBES_VALUES):
        for description in sheet.text(name).unique()[:50]:
            check_pm25(description)
    lon, lat = (sheet.numbers(name) for name in coordinates)
    label = next(iter(sheet.matching(SITE_ID)), None)
    rows = pd.DataFrame(
        {
            # Ids are often unique only within a county, so a site is a place. Five decimals are about a metre.
            "site": [f"{y:.5f} {x:.5f}" for x, y in zip(lon, lat, strict=True)],
            "name": sheet.text(next(iter(sheet.matching(SITE_NAME)), None)),
            "lon": lon,
            "lat": lat,
        }
    )
    year = sheet.numbers(years) if (years := sheet.find("year")) else np.nan
    date = sheet.find("date", "datelocal", "datetime")
    daily = date is not None and len(rows) > 12 * rows["site"].nunique()
    if date and np.isnan(year).all():
        year = dates(sheet, date).dt.year.to_numpy()
    rows = rows.assign(observed=without_sentinels(sheet.numbers(value), daily))
    if date and daily:
        table, rule = from_days(rows.assign(date=dates(sheet, date), instrument="")), DAILY_RULE
    else:
        combine = "mean" if date or sheet.find("month", "quarter") else "median"
        rows = rows.assign(year=year, complete=True)
        rows["observed"] = (
            rows.groupby(["site", "year"], dropna=False)["observed"].transform(combine).where(rows["observed"].notna())
        )
        table, rule = by_site(rows.dropna(subset="observed")), f"{combine} of the rows at each location"
    if label:
        table["site"] = (
            _labels(sheet.text(label).str.removesuffix(".0").groupby(rows["site"]).min()).loc[table["site"]].to_numpy()
        )
    left_out = {"no usable reading (blank, negative, or a code such as −999)": int(rows["observed"].isna().sum())}
    return SiteMeans(table, f"Table with readings in “{value}”", rule, left_out)


def _labels(ids: pd.Series) -> pd.Series:
    """The file's own ids, with the place added to any that is blank or used twice."""
    return ids.where(~ids.duplicated(keep=False) & (ids != ""), (ids + " " + ids.index).str.strip())
