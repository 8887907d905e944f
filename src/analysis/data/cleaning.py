"""Removing rows, and keeping count of what each rule removed."""

import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.text import quoted

if TYPE_CHECKING:
    from analysis.data.spec import Rule

_LIMITS = {
    "above": (">", operator.gt),
    "at_least": ("≥", operator.ge),
    "below": ("<", operator.lt),
    "at_most": ("≤", operator.le),
}
DROP_DUPLICATES = "Drop duplicate rows"


@dataclass(frozen=True)
class Step:
    rule: str
    removed: int
    left: int
    reason: str = ""


def filtered(
    frame: pd.DataFrame, keep: np.ndarray | pd.Series, rule: str, reason: str = ""
) -> tuple[pd.DataFrame, Step]:
    left = int(keep.sum())
    return frame if left == len(frame) else frame[keep], Step(rule, len(frame) - left, left, reason)


def apply_rule(frame: pd.DataFrame, rule: "Rule", column: str) -> tuple[pd.DataFrame, Step]:
    """Apply a spec's rule. A gap breaks no limit, so its row stays."""
    if rule.rule == "drop-duplicates":
        return filtered(frame, ~repeats(frame), DROP_DUPLICATES, rule.reason)
    values = frame[column]
    if isinstance(values.dtype, pd.CategoricalDtype):
        raise InputError(f"The rule 'keep' needs numbers, but {quoted(column)} holds categories.")
    keep = np.ones(len(frame), bool)
    conditions = []
    for key, limit in rule.limits.items():
        symbol, holds = _LIMITS[key]
        keep &= (holds(values, limit) | values.isna()).to_numpy()
        conditions.append(f"{column} {symbol} {limit:,.10g}")
    return filtered(frame, keep, f"Keep {' and '.join(conditions)}", rule.reason)


def repeats(frame: pd.DataFrame) -> np.ndarray:
    """Which rows equal an earlier row: `frame.duplicated()`, with only the suspects compared."""
    hashes = np.zeros(len(frame), np.uint64)
    for _, column in frame.items():
        categorical = isinstance(column.dtype, pd.CategoricalDtype)
        values = (column.array.codes if categorical else column.to_numpy()) + 0.0
        values[np.isnan(values)] = np.nan  # One bit pattern for every gap, as + 0.0 gives zero.
        hashes ^= values.astype(float, copy=False).view(np.uint64)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    ordered = np.sort(hashes)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    result = np.zeros(len(frame), bool)
    if len(shared):
        suspects = pd.Index(hashes).isin(shared)
        result[suspects] = frame[suspects].duplicated()
    return result
