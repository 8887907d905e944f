"""Models other than ordinary least squares, all fitted by scikit-learn."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from analysis.models.design import Design, rows_of
from analysis.models.folds import Structure, row_identities

RIDGE_PENALTIES = np.logspace(-4, 5, 19)


def _for_estimator(inputs: Any) -> Any:
    return inputs.to_array() if isinstance(inputs, Design) else inputs


def keeping_copies_together(
    structure: Structure, inputs: Any, y: np.ndarray, identities: np.ndarray | None = None
) -> Structure:
    """A flexible model would score on a held-out row by recalling its copy."""
    if structure.groups is not None or issparse(inputs):
        return structure
    if identities is None:
        identities = row_identities(_for_estimator(inputs), y)
    return Structure(identities, structure.times)


class Learner:
    """Fits one kind of model to any number of targets on the same training rows."""

    def __init__(self, model: Any, inputs: Any, y: np.ndarray, structure: Structure, seed: int):
        self._model, self._seed, inputs = model, seed, _for_estimator(inputs)
        self._order, identities = np.arange(len(y)), None
        if isinstance(model, str):
            # In a standard order, bootstrap samples do not depend on how the file was sorted.
            identities = row_identities(inputs, y)
            self._order = np.argsort(identities, kind="stable")
        self._inputs = rows_of(inputs, self._order)
        structure = keeping_copies_together(structure, inputs, y, identities)
        self._structure = structure.take(self._order)

    def fit(self, target: np.ndarray) -> "Learned":
        return self._fit(self._inputs, target[self._order], self._structure)

    def residuals(self, learned: "Learned", target: np.ndarray) -> np.ndarray:
        """Residuals to smear with. A flexible model's own are too small, so it is refitted."""
        target = target[self._order]
        if learned.is_linear:
            return target - learned.predict(self._inputs)[0]
        residuals = []
        for train, test in self._structure.folds(len(target), self._seed):
            fold = self._fit(
                rows_of(self._inputs, train), target[train], self._structure.take(train)
            )
            residuals.append(target[test] - fold.predict(rows_of(self._inputs, test))[0])
        return np.concatenate(residuals)

    def _fit(self, inputs: Any, target: np.ndarray, structure: Structure) -> "Learned":
        if not isinstance(self._model, str):
            return Learned(clone(self._model).fit(inputs, target))
        # The solvers have absolute tolerances, which must not make the target's unit matter.
        level, spread = float(target.mean()), float(target.std()) or 1.0
        estimator = self._named(structure, len(target))
        if self._model in ("tree", "forest"):
            # Trees work in single precision, and see no gap under 1e-7.
            estimator = make_pipeline(StandardScaler(), estimator)
        return Learned(estimator.fit(inputs, (target - level) / spread), level, spread)

    def _named(self, structure: Structure, rows: int) -> BaseEstimator:
        match self._model:
            case "ridge":
                return RidgeCV(RIDGE_PENALTIES)
            case "lasso":
                # The smallest penalties on the path often stop short, and are rarely chosen.
                warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
                return LassoCV(
                    eps=1e-4, alphas=40, cv=structure.folds(rows, self._seed), max_iter=3000
                )
            case "tree":
                return DecisionTreeRegressor(min_samples_leaf=5, random_state=self._seed)
            case _:
                return RandomForestRegressor(min_samples_leaf=2, random_state=self._seed)


class Learned:
    """A fitted estimator, with the interface of `LinearFit`."""

    def __init__(self, estimator: Any, level: float = 0.0, spread: float = 1.0) -> None:
        self.estimator, self._level, self._spread = estimator, level, spread

    @property
    def is_linear(self) -> bool:
        model = getattr(self.estimator, "best_estimator_", self.estimator)
        model = model.steps[-1][1] if hasattr(model, "steps") else model
        return hasattr(model, "coef_") or hasattr(model, "constant_")

    def predict(self, inputs: Any) -> np.ndarray:
        values = np.asarray(self.estimator.predict(_for_estimator(inputs)), dtype=float).reshape(
            1, -1
        )
        return self._level + self._spread * values
