"""Rows to fit or to score, and the folds that may be cut from them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from analysis.errors import NotApplicableError

Fold = tuple[np.ndarray, np.ndarray]
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Sample:
    """Everything that comes one per row. `groups` and `times` say how rows depend on each other.

    `inputs` are a `Design`, or whatever a user's own estimator takes.
    """

    inputs: Any
    y: np.ndarray
    groups: np.ndarray | None = None
    times: np.ndarray | None = None
    # Where each row stands in the table.
    positions: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Sample":
        def part(values: Any) -> Any:
            by_index = isinstance(values, np.ndarray) or not hasattr(values, "take")
            return values[rows] if by_index else values.take(rows)

        return Sample(**{name: part(v) for name, v in vars(self).items() if v is not None})

    def folds(self, seed: int) -> list[Fold]:
        """Folds that respect times and groups where those leave room for any, else random ones."""
        if len(self.y) < 2:
            raise NotApplicableError("out-of-sample residuals need more than 1 sample")
        if self.times is not None and (windows := expanding_windows(self.times, FOLDS)):
            return [window_rows(self.times, *window) for window in windows]
        units = np.arange(len(self.y))
        if self.groups is not None and (self.groups != self.groups[0]).any():
            units = np.unique(self.groups, return_inverse=True)[1]
        fold = (np.random.default_rng(seed).permutation(units.max() + 1) % FOLDS)[units]
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]

    def identities(self) -> np.ndarray:
        """A number per distinct row, rising with the rows' sorted order."""
        import pandas as pd

        table = pd.DataFrame(np.asarray(self.inputs).reshape(len(self.y), -1)).assign(y=self.y)
        table = table.astype(dict.fromkeys(table.columns[table.dtypes == "object"], str))
        return table.groupby(list(table)[::-1], dropna=False).ngroup().to_numpy()


def expanding_windows(times: np.ndarray, count: int) -> list[tuple[float, float]]:
    """Up to `count` periods (start, end) that share out the later half of the rows."""
    ordered = np.sort(times)
    starts = np.unique(ordered[(len(times) * (count + np.arange(count))) // (2 * count)])
    return list(pairwise([*starts[starts > ordered[0]], np.inf]))


def window_rows(times: np.ndarray, start: float, end: float) -> Fold:
    return np.flatnonzero(times < start), np.flatnonzero((times >= start) & (times < end))
