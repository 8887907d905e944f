"""From clean columns to a design matrix, with everything learned from training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MAX_LEVELS = 100
PENALISED = ("ridge", "lasso")


class Columns:
    """Clean inputs as plain arrays, ready to be read many times. Nothing is copied."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.rows = len(frame)
        self.numbers: dict[str, np.ndarray] = {}
        # Code 0 is a gap, and code k is levels[k − 1].
        self.codes: dict[str, np.ndarray] = {}
        self.levels: dict[str, pd.Index] = {}
        for name, column in frame.items():
            if isinstance(column.dtype, pd.CategoricalDtype):
                self.codes[name] = column.array.codes.astype(np.int32) + 1
                self.levels[name] = column.cat.categories
            else:
                self.numbers[name] = column.to_numpy()
        self.with_gaps = {name for name, values in self.numbers.items() if np.isnan(values.min())}


def kept_levels(counts: np.ndarray, pool_rare: bool) -> np.ndarray:
    """The codes that get a column of their own, given how many training rows each has."""
    if not pool_rare:
        return np.flatnonzero(counts)
    fewest = np.clip(counts.sum() // 100, 2, 10)
    commonest = np.argsort(-counts, kind="stable")[:MAX_LEVELS]
    return np.sort(commonest[counts[commonest] >= fewest])


@dataclass(frozen=True, eq=False)
class _Dummies:
    """One column per kept level, and a last one for the rest if training rows had any."""

    levels: pd.Index
    kept: np.ndarray
    pooled: bool

    @property
    def width(self) -> int:
        return len(self.kept) + self.pooled

    def write(self, codes: np.ndarray, levels: pd.Index, out: np.ndarray) -> None:
        places = np.full(len(self.levels) + 2, len(self.kept), np.int32)
        places[self.kept] = np.arange(len(self.kept))
        if levels is not self.levels:
            known = self.levels.get_indexer(levels)
            places = places[np.append(0, np.where(known < 0, -1, known + 1))]
        np.equal(places.take(codes), np.arange(self.width, dtype=np.int32)[:, None], out=out)


class Encoder:
    """Fills gaps with medians, scales the numbers, and turns categories into 0/1 columns."""

    def __init__(self, scaler: str, model: Any, pool_rare: bool) -> None:
        self._pool_rare = pool_rare
        self._scaler = None
        penalised = isinstance(model, str) and model in PENALISED
        if scaler != "none" or penalised:
            from analysis.models.scalers import make_scaler

            self._scaler = make_scaler(scaler, standardise=penalised)

    def fit_transform(
        self, columns: Columns, rows: np.ndarray, *, keep: bool = False
    ) -> np.ndarray:
        """Learn from `rows` and encode them. `keep` readies the encoder for other tables."""
        self._fills = {
            name: _median(values[rows])
            for name, values in columns.numbers.items()
            if keep or name in columns.with_gaps
        }
        self._dummies = {}
        for name, codes in columns.codes.items():
            counts = np.bincount(codes.take(rows), minlength=len(columns.levels[name]) + 1)
            kept = kept_levels(counts, self._pool_rare)
            self._dummies[name] = _Dummies(
                columns.levels[name], kept, counts[kept].sum() < len(rows)
            )
        return self._encode(columns, rows, fit=True)

    def transform(self, columns: Columns, rows: np.ndarray) -> np.ndarray:
        return self._encode(columns, rows, fit=False)

    def _encode(self, columns: Columns, rows: np.ndarray, *, fit: bool) -> np.ndarray:
        place = len(columns.numbers)
        design = np.empty((place + sum(part.width for part in self._dummies.values()), len(rows)))
        for out, (name, values) in zip(design, columns.numbers.items(), strict=False):
            values.take(rows, out=out, mode="clip")
            if name in columns.with_gaps:
                out[np.isnan(out)] = self._fills[name]
        if self._scaler is not None and place:
            scale = self._scaler.fit_transform if fit else self._scaler.transform
            design[:place] = np.asarray(scale(design[:place].T)).T
        for name, dummies in self._dummies.items():
            out = design[place : place + dummies.width]
            dummies.write(columns.codes[name].take(rows), columns.levels[name], out)
            place += dummies.width
        return design.T


def _median(values: np.ndarray) -> float:
    present = values[~np.isnan(values)]
    return float(np.median(present)) if len(present) else 0.0
