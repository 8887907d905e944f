"""Dates and times of day, as numbers."""

import re

import numpy as np
import pandas as pd

from analysis.data.cells import spread_sample
from analysis.errors import InputError
from analysis.text import quoted

ISO = "ISO8601"
CLOCK = "clock"
MIN_SHARE = 0.8
_CLOCK = r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([AaPp][Mm])?"
_DATE_LIKE = (
    r"\d{4}[-/.]\d{1,2}\b|\d{1,2}[-/.]\d{1,2}[-/.]\d{2}|\d{1,2}/\d{4}$|.*[A-Za-z]{3}.*\d{2}"
)
_DAYS = [
    form.replace("/", mark)
    for form in ("%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%m/%Y", "%Y/%m")
    for mark in "/.-"
] + [
    form.replace("%b", month)
    for form in ("%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%b %d %Y", "%b %Y", "%b-%y")
    for month in ("%b", "%B")
]
_TIMES = [" %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]


def days(moments: pd.Series) -> np.ndarray:
    """Days since 1970-01-01. Moments with a time zone are taken in UTC."""
    elapsed = pd.to_datetime(moments, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    return (elapsed.dt.total_seconds() / 86_400).to_numpy(float, na_value=np.nan)


def date_values(text: pd.Series, form: str) -> np.ndarray:
    """Days since 1970, or hours for a time of day. NaN where a cell does not fit the form."""
    if form == CLOCK:
        parts = text.str.extract(f"^{_CLOCK}$")
        hours, half = parts[0].astype(float), parts[3].str.lower()
        hours = hours.where(half.isna() | (half == ""), hours % 12 + 12 * (half == "pm"))
        seconds = pd.to_numeric(parts[2], errors="coerce").fillna(0)
        return (hours + parts[1].astype(float) / 60 + seconds / 3600).to_numpy(float)
    values = days(pd.to_datetime(text, format=form, errors="coerce", utc=True))
    if form == ISO:
        return values
    # A spreadsheet drops the time at midnight, and its real dates arrive in ISO form.
    rest = np.isnan(values)
    for other in (re.sub(r" %[HI].*", "", form), ISO):
        if rest.any():
            values = values.copy()
            values[rest] = days(pd.to_datetime(text[rest], format=other, errors="coerce", utc=True))
            rest = np.isnan(values) & text.str.match(r"\d{4}-\d\d-\d\d").to_numpy()
    return values


def date_form(name: str, text: pd.Series, given: str | None) -> str | None:
    """The form in which the column's dates are written, or None if it does not hold dates."""
    sample = spread_sample(text, 100)
    if given is not None and fits(sample, given):
        return given
    if sample.str.fullmatch(_CLOCK).mean() >= MIN_SHARE:
        return CLOCK
    if sample.str.match(_DATE_LIKE).mean() < MIN_SHARE:
        return None
    if sample.str.match(r"\d{4}-\d\d(?:-\d\d|$)").mean() >= MIN_SHARE and fits(sample, ISO):
        return ISO
    if sample.str.fullmatch(r"\d+\.\d+").mean() >= MIN_SHARE:
        return None
    times = _TIMES if sample.str.contains(":").any() else [""]
    forms = [day + time for day in _DAYS for time in times if fits(sample, day + time)]
    if not forms:
        return None
    readings = {form: date_values(text, form) for form in forms}
    best, *rivals = sorted(forms, key=lambda form: np.isnan(readings[form]).sum())
    for rival in rivals:
        differs = ~np.isclose(readings[best], readings[rival], rtol=0, equal_nan=True)
        if differs.any() and np.isnan(readings[rival]).sum() == np.isnan(readings[best]).sum():
            row = text.index[differs.argmax()]
            raise InputError(
                f"In {quoted(name)}, the date {quoted(text[row])} (row {row}) could be day first "
                f"or month first. Pass --date-format '{best}' or --date-format '{rival}'."
            )
    return best


def fits(text: pd.Series, form: str) -> bool:
    try:
        read = pd.to_datetime(text, format=form, errors="coerce", utc=True).notna()
    except (ValueError, re.error) as error:
        raise InputError(f"{quoted(form)} is not a date format: {error}.") from None
    return bool(read.any() and np.isfinite(date_values(text, form)).mean() >= MIN_SHARE)
