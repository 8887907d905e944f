"""One factorisation of a design matrix, shared by every target that is fitted to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

# Normal equations lose digits in proportion to the eigenvalue ratio: about 1e-10 at this one.
WELL_CONDITIONED = 1e-6
# Singular values below this share of the largest are rounding error in collinear columns.
NEGLIGIBLE = 1e-11
CHUNK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class LinearFit:
    """One or more linear predictors on the same inputs, one per row of `coefficients`."""

    centre: np.ndarray
    coefficients: np.ndarray
    levels: np.ndarray

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """An array with one row per predictor."""
        return self.coefficients @ (inputs.T - self.centre[:, None]) + self.levels[:, None]


class LeastSquares:
    """An orthonormal basis of the centred inputs, kept as `whiten.T @ columns`.

    A fit is a vector of coordinates in this basis and a level. Collinear inputs get the
    minimum-norm coefficients, as in scikit-learn.
    """

    def __init__(self, inputs: np.ndarray, *, overwrite: bool = False) -> None:
        columns = np.array(inputs.T, dtype=float, order="C", copy=None if overwrite else True)
        self.rows = len(inputs)
        self.centre = columns.mean(axis=1)
        columns -= self.centre[:, None]
        gram = columns @ columns.T
        norms = np.sqrt(gram.diagonal())
        varies = norms > 1e-14 * np.sqrt(self.rows) * np.abs(self.centre)
        scale = np.where(varies, 1 / np.where(varies, norms, 1), 0)

        values, vectors = np.linalg.eigh(gram * scale * scale[:, None])
        strong = values > WELL_CONDITIONED * values.max(initial=0)
        weak = (vectors[:, ~strong] * scale[:, None]).T
        if _largest_norm(weak, columns) <= NEGLIGIBLE * np.sqrt(values.max(initial=0)):
            directions, sizes = vectors[:, strong], np.sqrt(values[strong])
            self._columns, self._whiten = columns, directions * scale[:, None] / sizes
        else:
            directions, sizes = _singular_directions(columns, scale)
            # Rotating the data first leaves a Gram matrix that is close to the identity.
            self._columns = _multiplied((directions * scale[:, None] / sizes).T, columns)
            self._whiten = np.linalg.inv(np.linalg.cholesky(self._columns @ self._columns.T)).T
        self.rank = len(sizes)
        to_coefficients = _minimum_norm(directions, scale) / sizes
        rotated = self._columns is not columns
        self._to_coefficients = to_coefficients @ self._whiten if rotated else to_coefficients

    def project(self, values: np.ndarray) -> np.ndarray:
        """Coordinates of centred `values`: one vector, or one per row of a matrix."""
        return (self._columns @ values.T).T @ self._whiten

    def expand(self, coordinates: np.ndarray) -> np.ndarray:
        """The centred fitted values on the training rows."""
        return (coordinates @ self._whiten.T) @ self._columns

    def solve(self, target: np.ndarray) -> np.ndarray:
        """The least-squares fit to a target, as (level, coordinates…)."""
        level = target.mean()
        return np.append(level, self.project(target - level))

    def fitted(self, solution: np.ndarray) -> np.ndarray:
        return solution[0] + self.expand(solution[1:])

    def gradient(self, values: np.ndarray) -> np.ndarray:
        """The transpose of `fitted`, applied to one value per row."""
        return np.append(values.sum(), self.project(values))

    def weighted_solver(self, weights: np.ndarray) -> np.ndarray:
        """The inverse of the weighted Gram matrix, in the coordinates of `fitted`."""
        size = len(self._columns)
        gram, roots = np.zeros((size, size)), np.sqrt(weights)
        for part in _chunks(self._columns):
            weighted = self._columns[:, part] * roots[part]
            gram += weighted @ weighted.T
        full = np.empty((self.rank + 1, self.rank + 1))
        full[1:, 1:] = self._whiten.T @ gram @ self._whiten
        full[0] = full[:, 0] = self.gradient(weights)
        scale = 1 / np.sqrt(full.diagonal())
        # The small ridge keeps the matrix invertible when a category's weights all vanish.
        balanced = full * scale * scale[:, None] + 1e-13 * np.eye(len(full))
        return np.linalg.inv(balanced) * scale * scale[:, None]

    def predictor(self, solutions: list[np.ndarray]) -> LinearFit:
        stacked = np.array(solutions).reshape(len(solutions), self.rank + 1)
        return LinearFit(self.centre, stacked[:, 1:] @ self._to_coefficients.T, stacked[:, 0])


def _chunks(columns: np.ndarray) -> list[slice]:
    """Runs of rows that fit in the processor's cache and need no large temporary array."""
    step = max(CHUNK_CELLS // max(len(columns), 1), 4 * len(columns))
    return [slice(start, start + step) for start in range(0, columns.shape[1], step)]


def _largest_norm(combinations: np.ndarray, columns: np.ndarray) -> float:
    if not len(combinations):
        return 0.0
    squares = sum(((combinations @ columns[:, part]) ** 2).sum(axis=1) for part in _chunks(columns))
    return float(np.sqrt(np.max(squares)))


def _singular_directions(columns: np.ndarray, scale: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Right singular vectors and values of the scaled design, by a running QR factorisation."""
    triangle: Any = np.empty((0, len(columns)))
    for part in _chunks(columns):
        triangle = np.linalg.qr(np.vstack([triangle, columns[:, part].T * scale]), mode="r")
    _, sizes, directions = np.linalg.svd(triangle, full_matrices=False)
    kept = sizes > NEGLIGIBLE * sizes[0]
    return directions[kept].T, sizes[kept]


def _multiplied(matrix: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`matrix @ columns`, written over `columns`."""
    for part in _chunks(columns):
        columns[: len(matrix), part] = matrix @ columns[:, part]
    return columns[: len(matrix)]


def _minimum_norm(directions: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Coefficients for each direction of the scaled design, shortest in the inputs' own units."""
    varies = scale > 0
    if directions.shape[1] in (0, varies.sum()):
        return directions * scale[:, None]
    # Weights more than a million apart would let rounding error choose the solution.
    weights = np.where(
        varies, np.maximum(scale[varies].min() / np.where(varies, scale, 1), 1e-6), 0
    )
    basis, triangle = np.linalg.qr(directions * weights[:, None])
    return (scale * weights)[:, None] * np.linalg.solve(triangle, basis.T).T
