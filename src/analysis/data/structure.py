"""Columns that show repeated subjects or a time order, which random splits would ignore."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.data import screening
from analysis.data.columns import ColumnReader
from analysis.data.dates import TIMES

_SUBJECT = re.compile(
    r"(subject|subj|patient|participant|person|individual|respondent|customer|client|user|member|"
    r"student|employee|household|firm|company|player|animal|device|store|shop|school)"
    r"([\W_]?(name|code|no|nr|number))?",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"year|yr|date|day|week|month|quarter|period|time|timestamp|t|step", re.IGNORECASE
)
# These date something else than the row.
_OTHER_DATE = re.compile(r"birth|dob|born|built|founded|expir", re.IGNORECASE)
MIN_SUBJECTS = 10


def subject_columns(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """Those with the most subjects first. A column of many small groups needs no telling name."""
    found = {}
    for name in names:
        named = screening.is_named_as_id(name) or _SUBJECT.fullmatch(name)
        if named or frame[name].dtype == "category":
            sizes = frame[name].value_counts().loc[lambda counts: counts > 0]
            repeats = sizes[sizes > 1].sum() >= len(frame) / 3
            small = len(sizes) >= 2 * MIN_SUBJECTS and sizes.sum() <= 25 * len(sizes)
            if repeats and len(sizes) >= MIN_SUBJECTS and (named or small):
                found[name] = len(sizes)
    return sorted(found, key=lambda name: -found[name])


def time_columns(frame: pd.DataFrame, readers: Mapping[str, ColumnReader]) -> list[str]:
    """Dates, then numbers named like a time that either rise down the table or are years."""
    dates, clocks = [], []
    for name, reader in readers.items():
        if reader.kind == "date" and reader.date_form not in TIMES and not _OTHER_DATE.search(name):
            dates.append(name)
        elif reader.kind == "number" and _CLOCK.fullmatch(name):
            values = frame[name].dropna().to_numpy()
            if (np.diff(values) >= 0).all() or ((values > 1800) & (values < 2200)).all():
                clocks.append(name)
    return [name for name in (*dates, *clocks) if frame[name].nunique() >= 4]
