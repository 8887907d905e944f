"""What the training rows held, and how new rows depart from that."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.findings import Finding, finding

# A number is far out when it lies this share of the training range beyond that range.
FAR = 0.5


@dataclass(frozen=True)
class Seen:
    """One input's training values. `levels` are a category's, or a flag's 0 and 1."""

    levels: frozenset[str]
    gaps: bool
    low: float = np.nan
    high: float = np.nan
    mean: float = np.nan

    @classmethod
    def of(cls, column: pd.Series) -> "Seen":
        if column.dtype == "category":
            return cls(frozenset(column.dropna().unique()), column.hasnans)
        flag = frozenset("01" if column.dropna().isin([0, 1]).all() else "")
        return cls(flag, column.hasnans, column.min(), column.max(), column.mean())

    def departures(self, values: pd.Series, cells: pd.Series) -> Iterator[Finding]:
        """`values` were read from `cells`, and leave out any that could not be read."""
        gaps, masks = values.isna(), {}
        if values.dtype == "category":
            masks["new-level"] = ~gaps & ~values.isin(self.levels)
        else:
            reach = FAR * (self.high - self.low)
            floor = max(self.low - reach, 0) if self.low >= 0 else self.low - reach
            masks["far-out"] = (values < floor) | (values > self.high + reach)
        # pandas.read_csv turns the level "None" into a gap.
        masks["new-gap"] = gaps & (not self.gaps and "none" not in self.levels)
        for code, mask in masks.items():
            if len(rows := values.index[mask]):
                span, is_level = (self.low, self.high), values.dtype == "category"
                yield finding(
                    code,
                    str(values.name),
                    rows=rows,
                    cells=cells[rows],
                    span=span,
                    is_level=is_level,
                )
