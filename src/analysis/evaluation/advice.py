"""Things about a table that its owner should know, and the options that address them."""

import re
import shlex

import numpy as np

from analysis.data.dataset import Dataset
from analysis.data.dates import TIMES
from analysis.data.screening import is_time_index, is_whole
from analysis.models.encoding import Columns, kept_levels
from analysis.models.skewness import gains_from_log
from analysis.options import Options
from analysis.text import brief, counted, listed, names, quoted

_CODE_NAME = re.compile(
    r"(^|[\W_])(hour|hr|month|mnth|mo|weekday|dow|day.?of.?week|season|quarter|zip(code)?|"
    r"postcode|code|type|class|category|region)($|[\W_])",
    re.IGNORECASE,
)
_POSTAL = re.compile("zip|post", re.IGNORECASE)
MAX_CODES = 60
# A value is extreme when it lies this many times the 5–95% range beyond that range.
EXTREME_RANGES = 5
# More than this are the tail of the distribution, not single values.
MAX_EXTREMES = 25


def advice(dataset: Dataset, columns: Columns, options: Options) -> list[str]:
    notes = []
    if dataset.pool_rare:
        notes += _pooling_notes(columns)
    dates = [r.name for r in dataset.readers if r.kind == "date" and r.date_form not in TIMES]
    dates += [n for n, values in columns.numbers.items() if is_time_index(n, values)]
    if dates and options.order_by is None:
        notes.append(
            "Random splits mix past and future. If you will forecast, use "
            f"--order-by {_argument(dates[0])}."
        )
    numbers = [reader.name for reader in dataset.readers if reader.kind == "number"]
    codes = [
        n
        for n in numbers
        if dataset.pool_rare
        and n not in (*dates, options.order_by)
        and _holds_codes(n, columns.numbers[n])
    ]
    if codes:
        flags = " ".join(f"--categorical {_argument(name)}" for name in codes)
        notes.append(
            f"{names(codes)} may hold codes rather than amounts. To give each value its own "
            f"effect, use {flags}."
        )
    if options.scaler == "none" and options.model not in ("tree", "forest"):
        skewed = [name for name in numbers if _is_skewed(columns, name)]
        if skewed:
            notes.append(
                f"{names(skewed, 6)} {'are' if len(skewed) > 1 else 'is'} skewed too. A logged "
                "target often needs logged inputs: try --scaler log."
            )
    return notes


def extreme_rows(dataset: Dataset, columns: Columns) -> dict[str, np.ndarray]:
    """For each column with a few values that hold most of its variance, their positions."""
    found = {}
    for name, values in {dataset.target: dataset.y, **columns.numbers}.items():
        sample = values[:: max(1, len(values) // 2000)]
        sample = np.sort(sample[~np.isnan(sample)])
        if not len(sample):
            continue
        tail = max(1, len(sample) // 20)
        low, high = sample[min(tail, len(sample) - 1)], sample[-min(tail + 1, len(sample))]
        reach = EXTREME_RANGES * (high - low)
        rows = np.flatnonzero((values > high + reach) | (values < low - reach))
        if reach > 0 and 0 < len(rows) <= np.clip(len(values) // 40, 3, MAX_EXTREMES):
            squares = (values - sample[len(sample) // 2]) ** 2
            if squares[rows].sum() > np.nansum(squares) / 2:
                found[name] = rows[np.argsort(-squares[rows])]
    return found


def describe_extremes(dataset: Dataset, extremes: dict[str, np.ndarray]) -> str:
    parts = [
        f"{counted(len(rows), 'value')} of {quoted(name)} ({'up to ' if len(rows) > 1 else ''}"
        f"{brief(dataset.frame[name].iloc[rows[0]])} in row {dataset.frame.index[rows[0]]})"
        for name, rows in extremes.items()
    ]
    return f"Extreme values, far from all others, were kept: {listed(parts, 4)}."


def _pooling_notes(columns: Columns) -> list[str]:
    pooled = []
    for name in columns.levels:
        counts = np.bincount(columns.codes(name))
        # Pooling is decided on each split's training rows, which are about four fifths of these.
        rare = np.count_nonzero(counts) - len(kept_levels(np.floor(0.8 * counts).astype(int), True))
        if rare:
            pooled.append(f"about {rare:,} of {np.count_nonzero(counts):,} in {quoted(name)}")
    return [f"Categories with few training rows are pooled: {listed(pooled)}."] if pooled else []


def _holds_codes(name: str, values: np.ndarray) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    if not _CODE_NAME.search(words) or not is_whole(values):
        return False
    return 2 < len(np.unique(values)) <= (len(values) if _POSTAL.search(name) else MAX_CODES)


def _is_skewed(columns: Columns, name: str) -> bool:
    values = columns.numbers[name]
    values = values[~np.isnan(values)] if name in columns.with_gaps else values
    return len(values) > 0 and gains_from_log(values)


def _argument(name: str) -> str:
    return name if name.isalnum() else shlex.quote(name)
