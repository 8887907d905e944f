"""Splits inside the training rows, for penalties, smearing and prediction intervals."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from analysis.errors import NotApplicableError

Fold = tuple[np.ndarray, np.ndarray]
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Structure:
    """How rows depend on each other: by sharing a group, or by coming in order of time."""

    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Structure":
        return Structure(*(None if key is None else key[rows] for key in (self.groups, self.times)))

    def folds(self, rows: int, seed: int) -> list[Fold]:
        """Folds that respect the structure where it leaves room for any, else random ones."""
        if rows < 2:
            raise NotApplicableError("out-of-sample residuals need more than 1 sample")
        if self.times is not None and (windows := expanding_windows(self.times, FOLDS)):
            return [window_rows(self.times, *window) for window in windows]
        units = np.arange(rows)
        if self.groups is not None and (self.groups != self.groups[0]).any():
            units = np.unique(self.groups, return_inverse=True)[1]
        fold = (np.random.default_rng(seed).permutation(units.max() + 1) % FOLDS)[units]
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]


def expanding_windows(times: np.ndarray, count: int) -> list[tuple[float, float]]:
    """Up to `count` periods (start, end) that share out the later half of the rows."""
    ordered = np.sort(times)
    starts = np.unique(ordered[(len(times) * (count + np.arange(count))) // (2 * count)])
    return list(pairwise([*starts[starts > ordered[0]], np.inf]))


def window_rows(times: np.ndarray, start: float, end: float) -> Fold:
    return np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end))


def row_identities(inputs: Any, y: np.ndarray) -> np.ndarray:
    """A number per distinct row, rising with the rows' sorted order."""
    columns = np.asarray(inputs).reshape(len(y), -1).T
    if columns.dtype.kind not in "biuf":
        columns = np.array([np.unique(c.astype(str), return_inverse=True)[1] for c in columns])
    table = np.nan_to_num(np.column_stack([*columns, y]), nan=np.inf)
    order = np.lexsort(table.T)
    changes = (table[order[1:]] != table[order[:-1]]).any(axis=1)
    identities = np.empty(len(y), int)
    identities[order] = np.append(0, np.cumsum(changes))
    return identities
