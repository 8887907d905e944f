"""Which columns of a plain table are no use as inputs, and which rows are not data."""

import re

import numpy as np
import pandas as pd

from analysis.data.cells import spread_sample

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_])|[a-z](Id|ID)$")
_COUNTER_NAME = re.compile(
    r"(row|record|line|obs|case|serial)?[\W_]?(no|nr|num|number|names?)?\.?|n|#|index|idx|"
    r"instant|unnamed: \d+|column_1",
    re.IGNORECASE,
)
_TIME_NAME = re.compile(
    r"t|(.*[\W_])?(time|step|trend|period|hour|day|week|month|quarter|year|age)s?([\W_].*)?",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|totale|sum|summe|gesamt)\b.{0,20}", re.IGNORECASE)
_STATISTIC = re.compile(r"(average|avg|mean|median|min|max|count|std)\w{0,4}\W?", re.IGNORECASE)


def is_named_as_id(name: str) -> bool:
    return _ID_NAME.search(name) is not None


def is_named_as_counter(name: str) -> bool:
    return is_named_as_id(name) or _COUNTER_NAME.fullmatch(name) is not None


def is_named_as_time(name: str) -> bool:
    return _TIME_NAME.fullmatch(name) is not None


def is_whole(values: np.ndarray) -> bool:
    return not (values[:100] % 1 > 0).any() and not (values % 1 > 0).any()


def is_time_index(name: str, values: np.ndarray) -> bool:
    """Whether it is named like `month` or `year`, and rises by one with every row."""
    return is_named_as_time(name) and bool((np.diff(values) == 1).all())


def lacks_variation(column: pd.Series) -> str | None:
    """The code for why the column cannot tell any two rows apart, if it cannot."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.array.codes
        empty, constant = codes.max() < 0, codes.min() == codes.max()
    else:
        values = column.to_numpy()
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        empty, constant = np.isnan(low), low == high
    return "empty" if empty else "constant" if constant else None


def identifies_rows(name: str, column: pd.Series) -> str | None:
    """The code for why the column names rows instead of describing them, if it does."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = column.cat.categories
        if len(levels) <= max(10, column.count() / 2):
            return None
        sample = spread_sample(levels.to_series())
        if sample.str.count(" ").mean() >= 3:
            return "free-text"
        # A long tail of rare places does not hide the few common ones.
        counts = column.value_counts()
        common = counts[counts >= max(5, len(column) / 20)].sum()
        is_places = common >= len(column) / 4 and sample.str.len().mean() < 30
        return None if is_places else "identifier"
    values = column.to_numpy()
    if not is_whole(values[:100]):
        return None
    start = values[:100][~np.isnan(values[:100])]
    if len(start) > 10 and (np.diff(start) == 1).all():
        steps = np.diff(values[~np.isnan(values)])
        # Years and ages also rise by one, but start elsewhere.
        from_one = start[0] in (0, 1) and not is_named_as_time(name)
        if (steps == 1).mean() > 0.95 and (from_one or is_named_as_counter(name)):
            return "counter"
    if is_named_as_counter(name) and is_whole(values):
        share = column.nunique() / max(column.count(), 1)
        if share > 0.5 if is_named_as_id(name) else share == 1 and name.lower() != "n":
            return "identifier"
    return None


def summary_rows(raw: pd.DataFrame, values: pd.DataFrame, target: str) -> int:
    """How many rows at the foot are a total and the statistics that stand with it."""
    found, has_total = 0, False
    for end in range(len(values), max(len(values) - 5, 1), -1):
        cells = raw.loc[values.index[end - 1]]
        if _is_total(cells, values.iloc[:end], target):
            has_total = True
        elif not any(_STATISTIC.fullmatch(str(cell).strip()) for cell in cells):
            break
        found += 1
    return found if has_total else 0


def _is_total(cells: pd.Series, values: pd.DataFrame, target: str) -> bool:
    """Whether the last row of `values`, saved as `cells`, adds up the rows above it."""
    last = values[target].iloc[-1]
    above = values[target].iloc[:-1]
    adds_up = last > 2 * above.max() > 0 and bool(np.isclose(last, above.sum(), rtol=1e-3))
    text = ["" if pd.isna(cell) else str(cell).strip() for cell in cells]
    labelled = any(_TOTAL.fullmatch(cell) for cell in text)
    return adds_up or (labelled and (text.count("") > len(text) / 2 or last > 2 * above.max() > 0))
