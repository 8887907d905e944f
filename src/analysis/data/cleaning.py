"""Removing rows, and keeping count of what each rule removed."""

import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.text import counted, listed, quoted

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


class Rows:
    """A table whose rows are being removed. Each removal adds a step and a note."""

    def __init__(self, frame: pd.DataFrame, notes: list[str]) -> None:
        self.frame, self._notes = frame, notes
        self.steps: list[Step] = []

    def drop(self, gone: np.ndarray, rule: str, which: str) -> None:
        if count := int(gone.sum()):
            where = listed(f"row {row}" for row in self.frame.index[gone][:3])
            more = ", among others" if count > 3 else ""
            self._notes.append(f"Dropped {counted(count, 'row')} {which} ({where}{more}).")
            self.frame, step = filtered(self.frame, ~gone, rule)
            self.steps.append(step)

    def drop_gaps(self, column: str, called: str) -> None:
        self.drop(
            self.frame[column].array.isna(), f"Drop rows with no {called}", f"with no {called}"
        )

    def apply(self, rule: "Rule", column: str) -> None:
        self.frame, step = _applied(self.frame, rule, column)
        self.steps.append(step)
        if step.removed:
            self._notes.append(f"The rule '{step.rule}' removed {counted(step.removed, 'row')}.")

    def settle_duplicates(self, *, drop: bool) -> None:
        repeated = repeats(self.frame)
        if drop:
            self.drop(repeated, DROP_DUPLICATES, "that repeated an earlier one")
        elif repeated.any():
            self._notes.append(
                f"Kept {counted(int(repeated.sum()), 'duplicate row')}. If they are copies and not "
                "separate cases, use --drop-duplicates."
            )


def filtered(
    frame: pd.DataFrame, keep: np.ndarray | pd.Series, rule: str, reason: str = ""
) -> tuple[pd.DataFrame, Step]:
    left = int(keep.sum())
    return frame if left == len(frame) else frame[keep], Step(rule, len(frame) - left, left, reason)


def _applied(frame: pd.DataFrame, rule: "Rule", column: str) -> tuple[pd.DataFrame, Step]:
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
