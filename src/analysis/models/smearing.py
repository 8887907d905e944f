"""Duan's (1983) estimate of the mean, z → mean of inverse(z + residual), for each inverse.

The direct sum costs training rows × predicted rows. Each form here is linear in both.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from analysis.models.targets import Bounds

Smearing = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Affine:
    """Exact for the logs, where a residual factors out of the inverse."""

    inverse: Smearing
    factor: float
    shift: float

    def __call__(self, z: np.ndarray) -> np.ndarray:
        return self.factor * self.inverse(z) + self.shift


@dataclass(frozen=True)
class ExpectedSinh:
    """Exact: sinh(z + e) = (exp(z)·exp(e) − exp(−z)·exp(−e)) / 2."""

    scale: float
    up: float
    down: float

    def __call__(self, z: np.ndarray) -> np.ndarray:
        return self.scale * (np.exp(z) * self.up - np.exp(-z) * self.down) / 2


@dataclass(frozen=True, eq=False)
class ExpectedSquare:
    """Exact: running sums give the mean of (z + e)² over the terms that are not negative."""

    descending: np.ndarray
    sums: np.ndarray
    squares: np.ndarray
    low: float

    @classmethod
    def build(cls, residuals: np.ndarray, low: float) -> Self:
        ordered = np.sort(residuals)[::-1]
        padded = np.append(0.0, ordered)
        return cls(ordered, np.cumsum(padded), np.cumsum(padded**2), low)

    def __call__(self, z: np.ndarray) -> np.ndarray:
        count = len(self.descending)
        inside = np.searchsorted(-self.descending, z, side="right")
        total = inside * z * z + 2 * z * self.sums[inside] + self.squares[inside]
        return (total + (count - inside) * self.low) / count


@dataclass(frozen=True, eq=False)
class Tabulated:
    """For any inverse: residuals are summarised, and the mean is interpolated from a table.

    Up to `EXACT_UP_TO` residuals are used as they are, with no table.
    """

    POINTS: ClassVar[int] = 384
    EXACT_UP_TO: ClassVar[int] = 200

    inverse: Smearing
    nodes: np.ndarray
    weights: np.ndarray
    bounds: Bounds
    cap_terms: bool
    table: tuple[np.ndarray, np.ndarray] | None = None

    @classmethod
    def build(
        cls,
        inverse: Smearing,
        residuals: np.ndarray,
        grid: np.ndarray,
        bounds: Bounds,
        cap_terms: bool = False,
        bins: int = 48,
    ) -> Self:
        count = len(residuals)
        if count <= cls.EXACT_UP_TO:
            return cls(inverse, residuals, np.full(count, 1 / count), bounds, cap_terms)
        nodes, weights = _summary(residuals, bins)
        direct = cls(inverse, nodes, weights, bounds, cap_terms)
        return cls(inverse, nodes, weights, bounds, cap_terms, (grid, direct(grid)))

    def __call__(self, z: np.ndarray) -> np.ndarray:
        if self.table is None:
            return self._summed(z)
        grid, means = self.table
        values = np.interp(z, grid, means)
        outside = (z < grid[0]) | (z > grid[-1])
        values[outside] = self._summed(z[outside])
        return values

    def _summed(self, z: np.ndarray) -> np.ndarray:
        means = np.empty(len(z))
        for start in range(0, len(z), 64):
            terms = self.inverse(z[start : start + 64, None] + self.nodes)
            terms[terms == -np.inf] = self.bounds.low
            terms[terms > self.bounds.high if self.cap_terms else terms == np.inf] = (
                self.bounds.high
            )
            means[start : start + 64] = terms @ self.weights
        return means


def _summary(residuals: np.ndarray, bins: int) -> tuple[np.ndarray, np.ndarray]:
    """Two points per bin that keep its count, mean and variance.

    Bins are cut at equal counts, for the bulk, and at equal widths, for the tails.
    """
    ordered = np.sort(residuals)
    by_width = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], bins, endpoint=False))
    starts = np.union1d(by_width, np.arange(bins) * len(ordered) // bins)
    counts = np.diff(starts, append=len(ordered))
    means = np.add.reduceat(ordered, starts) / counts
    spreads = np.sqrt(np.add.reduceat((ordered - np.repeat(means, counts)) ** 2, starts) / counts)
    return np.append(means - spreads, means + spreads), np.tile(counts / (2 * len(ordered)), 2)
