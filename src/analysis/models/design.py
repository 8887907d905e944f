"""A design matrix, stored by column, with the products that fitting needs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

CHUNK_CELLS = 200_000


def chunks(columns: np.ndarray) -> list[slice]:
    """Runs of rows that fit in the processor's cache and need no large temporary array."""
    step = max(CHUNK_CELLS // max(len(columns), 1), 4 * len(columns))
    return [slice(start, start + step) for start in range(0, columns.shape[1], step)]


@dataclass(frozen=True, eq=False)
class Design:
    """`columns` has one row per input. Further inputs may be stored as `table[:, patterns]`.

    Categories come in few combinations, so their 0/1 columns are kept once per combination, and
    a product with them costs one pass over the rows however many there are. That saves a quarter
    of a default comparison on diamonds with its grades as text.
    """

    columns: np.ndarray
    table: np.ndarray | None = None
    patterns: Any = None

    @classmethod
    def of(cls, inputs: "Design | np.ndarray") -> "Design":
        return inputs if isinstance(inputs, Design) else cls(np.asarray(inputs, dtype=float).T)

    @property
    def rows(self) -> int:
        return self.columns.shape[1]

    def dense(self) -> np.ndarray:
        """All the columns, in one array."""
        if self.table is None:
            return self.columns
        return np.vstack([self.columns, self.table.take(self.patterns, axis=1)])

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        """One row per case, as scikit-learn takes it."""
        return self.dense().T

    def take(self, rows: np.ndarray) -> "Design":
        patterns = None if self.table is None else self.patterns[rows]
        return replace(self, columns=self.columns.take(rows, axis=1), patterns=patterns)

    def means(self, weights: np.ndarray | None = None) -> np.ndarray:
        if weights is not None:
            return self.dot(weights) / weights.sum()
        means = self.columns.mean(axis=1)
        return (
            means if self.table is None else np.append(means, self.table @ self._sums() / self.rows)
        )

    def minus(self, centre: np.ndarray) -> "Design":
        own, rest = np.split(centre[:, None], [len(self.columns)])
        columns = np.subtract(self.columns, own, order="C")
        return Design(columns, None if self.table is None else self.table - rest, self.patterns)

    def dot(self, values: np.ndarray) -> np.ndarray:
        """Xᵀ · values."""
        own = self.columns @ values
        return own if self.table is None else np.append(own, self.table @ self._sums(values))

    def combine(self, coefficients: np.ndarray) -> np.ndarray:
        """X · coefficients, for one vector or for each row of a matrix."""
        count = len(self.columns)
        result = coefficients[..., :count] @ self.columns
        if self.table is not None:
            result += (coefficients[..., count:] @ self.table).take(self.patterns, axis=-1)
        return result

    def gram(self, weights: np.ndarray | None = None) -> np.ndarray:
        """Xᵀ · diag(weights) · X."""
        if weights is None:
            own = self.columns @ self.columns.T
        else:
            own, roots = np.zeros((len(self.columns),) * 2), np.sqrt(weights)
            for part in chunks(self.columns):
                weighted = self.columns[:, part] * roots[part]
                own += weighted @ weighted.T
        if self.table is None:
            return own
        sums = [self._sums(c if weights is None else c * weights) for c in self.columns]
        cross = np.reshape(sums, (len(own), self.table.shape[1])) @ self.table.T
        return np.block([[own, cross], [cross.T, self.table * self._sums(weights) @ self.table.T]])

    def _sums(self, values: np.ndarray | None = None) -> np.ndarray:
        """The total of the values, or the number of rows, in each combination."""
        assert self.table is not None
        return np.bincount(self.patterns, values, minlength=self.table.shape[1])
