"""One factorisation of a design matrix, shared by every target that is fitted to it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.models.design import Design, chunks
from analysis.models.weights import Weights

# Normal equations lose digits in proportion to the eigenvalue ratio: about 1e-10 at this one.
WELL_CONDITIONED = 1e-6
# Singular values below this share of the largest are rounding error in collinear columns.
NEGLIGIBLE = 1e-11


@dataclass(frozen=True, eq=False)
class LinearFit:
    """One or more linear predictors on the same inputs, one per row of `coefficients`."""

    centre: np.ndarray
    coefficients: np.ndarray
    levels: np.ndarray

    def predict(self, inputs: Design | np.ndarray) -> np.ndarray:
        """An array with one row per predictor."""
        return (
            Design.of(inputs).minus(self.centre).combine(self.coefficients) + self.levels[:, None]
        )


class LeastSquares:
    """An orthonormal basis of the centred inputs, kept as the product of a design and `whiten`.

    A fit is a vector of coordinates in this basis and a level. Collinear inputs get the
    minimum-norm coefficients, as in scikit-learn. Every sum over the rows is weighted.
    """

    def __init__(self, inputs: Design | np.ndarray, weights: Weights = None) -> None:
        design = Design.of(inputs)
        self.weights = weights = None if weights is None else weights / weights.mean()
        self.rows, self.centre = design.rows, design.means(weights)
        design = design.minus(self.centre)
        gram = design.gram(weights)
        norms = np.sqrt(gram.diagonal())
        varies = norms > 1e-14 * np.sqrt(self.rows) * np.abs(self.centre)
        scale = np.where(varies, 1 / np.where(varies, norms, 1), 0)

        values, vectors = np.linalg.eigh(gram * scale * scale[:, None])
        strong = values > WELL_CONDITIONED * values.max(initial=0)
        weak = (vectors[:, ~strong] * scale[:, None]).T
        noise = NEGLIGIBLE * np.sqrt(values.max(initial=0))
        if all(self.inner(part, part) <= noise**2 for part in map(design.combine, weak)):
            directions, sizes = vectors[:, strong], np.sqrt(values[strong])
            self._design, self._whiten = design, directions * scale[:, None] / sizes
            self._to_coefficients = _minimum_norm(directions, scale) / sizes
        else:
            columns = design.dense()
            directions, sizes = _singular_directions(columns, scale, weights)
            # Rotating the data first leaves a Gram matrix that is close to the identity.
            self._design = Design(_multiplied((directions * scale[:, None] / sizes).T, columns))
            self._whiten = np.linalg.inv(np.linalg.cholesky(self._design.gram(weights))).T
            self._to_coefficients = _minimum_norm(directions, scale) / sizes @ self._whiten
        self.rank = len(sizes)

    def weighted(self, values: np.ndarray) -> np.ndarray:
        return values if self.weights is None else values * self.weights

    def inner(self, first: np.ndarray, second: np.ndarray) -> float:
        return float(self.weighted(first) @ second)

    def mean(self, values: np.ndarray) -> float:
        return float(self.weighted(values).mean())

    def project(self, values: np.ndarray) -> np.ndarray:
        """The coordinates of centred values."""
        return self._design.dot(self.weighted(values)) @ self._whiten

    def expand(self, coordinates: np.ndarray) -> np.ndarray:
        """The centred fitted values on the training rows."""
        return self._design.combine(self._whiten @ coordinates)

    def solve(self, target: np.ndarray) -> np.ndarray:
        """The least-squares fit to a target, as (level, coordinates…)."""
        level = self.mean(target)
        return np.append(level, self.project(target - level))

    def fitted(self, solution: np.ndarray) -> np.ndarray:
        return solution[0] + self.expand(solution[1:])

    def gradient(self, values: np.ndarray) -> np.ndarray:
        """The transpose of `fitted`, applied to one value per row."""
        return np.append(self.mean(values) * self.rows, self.project(values))

    def weighted_solver(self, weights: np.ndarray) -> np.ndarray:
        """The inverse Gram matrix under these further weights, in the coordinates of `fitted`."""
        full = np.empty((self.rank + 1, self.rank + 1))
        full[1:, 1:] = self._whiten.T @ self._design.gram(self.weighted(weights)) @ self._whiten
        full[0] = full[:, 0] = self.gradient(weights)
        scale = 1 / np.sqrt(full.diagonal())
        # The small ridge keeps the matrix invertible when a category's weights all vanish.
        balanced = full * scale * scale[:, None] + 1e-13 * np.eye(len(full))
        return np.linalg.inv(balanced) * scale * scale[:, None]

    def predictor(self, solutions: list[np.ndarray]) -> LinearFit:
        stacked = np.array(solutions).reshape(len(solutions), self.rank + 1)
        return LinearFit(self.centre, stacked[:, 1:] @ self._to_coefficients.T, stacked[:, 0])

    def restated(self, other: "LeastSquares", solution: np.ndarray) -> np.ndarray:
        """A fit to the same inputs under other weights, in these coordinates."""
        return self.solve(other.fitted(solution))


def _singular_directions(
    columns: np.ndarray, scale: np.ndarray, weights: Weights
) -> tuple[np.ndarray, np.ndarray]:
    """Right singular vectors and values of the scaled design, by a running QR factorisation."""
    triangle: Any = np.empty((0, len(columns)))
    for part in chunks(columns):
        rows = columns[:, part] * (1.0 if weights is None else np.sqrt(weights[part]))
        triangle = np.linalg.qr(np.vstack([triangle, rows.T * scale]), mode="r")
    _, sizes, directions = np.linalg.svd(triangle, full_matrices=False)
    kept = sizes > NEGLIGIBLE * sizes[0]
    return directions[kept].T, sizes[kept]


def _multiplied(matrix: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`matrix @ columns`, written over `columns`."""
    for part in chunks(columns):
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
