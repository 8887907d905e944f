"""Rows that sum up other rows, and so are not cases."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.data.columns import Reading

_TOTAL = (
    r"\b((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|suma|gesamt|ergebnis|zwischensumme)\b"
)
_STATISTIC = r"\b(average|avg|mean|median|min(imum)?|max(imum)?|count|std(ev)?)\W?$"


def total_rows(frame: pd.DataFrame, readings: Mapping[str, Reading], target: str) -> np.ndarray:
    """A label is not enough, since Total is also a brand: the row must add up, or be bare."""
    y, others = frame[target].to_numpy(), frame.drop(columns=target)
    labelled, statistic = (_labelled(frame, readings, pattern) for pattern in (_TOTAL, _STATISTIC))
    gaps = [gap for _, c in others.items() if 0 < (gap := c.array.isna()).sum() < len(frame) / 2]
    bare = (
        np.sum(gaps, axis=0) >= max(1, (others.shape[1] - 1) / 2)
        if gaps
        else np.zeros(len(y), bool)
    )
    found = labelled & bare
    ends = np.arange(len(y)) >= len(y) - 5
    if not (labelled | bare).any() and not (y[ends] > 2 * y[~ends].max(initial=0)).any():
        return found

    marks = np.flatnonzero(labelled | bare | statistic)
    plain = np.where(labelled | bare | statistic, 0, y)
    sums, starts = np.append(0, np.cumsum(plain)), np.append(-1, marks[:-1]) + 1
    for start, end in ((starts, marks), (marks + 1, np.append(marks[1:], len(y)))):
        adds_up = (end - start > 1) & _same(y[marks], sums[end] - sums[start])
        # Small counts add up by chance, so rows with no label must do so as a rule.
        systematic = adds_up[~labelled[marks]].mean() > 0.5 if (~labelled[marks]).any() else False
        found[marks[adds_up & (labelled[marks] | systematic)]] = True
    # A grand total, or a category's level that stands for all the other levels together.
    overall = (ends | labelled | bare) & (y > 2 * np.median(y))
    found |= overall & _same(y, np.where(plain != 0, sums[-1] - y, sums[-1]))
    if labelled.any() and _same(y[labelled & ~found].sum(), y[~labelled & ~found].sum()):
        found |= labelled
    huge = y > 2 * plain.max()
    return found | (labelled & huge & ends) | (statistic & (bare | ends & found[ends].any()))


def _labelled(frame: pd.DataFrame, readings: Mapping[str, Reading], pattern: str) -> np.ndarray:
    found = np.zeros(len(frame), bool)
    for name, column in frame.items():
        words = readings[name].unreadable
        if column.dtype == "category":
            levels = column.cat.categories
            short = levels[levels.str.len() < 60]
            if len(hits := short[short.str.count(pattern) > 0]):
                found |= column.isin(hits).to_numpy()
        elif words is not None and len(words):
            found |= frame.index.isin(words.index[words.str.count(pattern, re.IGNORECASE) > 0])
    return found


def _same(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.isclose(first, second, rtol=1e-4, atol=0) & (first != 0)
