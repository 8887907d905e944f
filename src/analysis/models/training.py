"""Fitting many targets to the same training rows: by one factorisation, or by scikit-learn."""

import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from analysis.errors import NotApplicableError
from analysis.models.design import Design
from analysis.models.least_squares import LeastSquares
from analysis.models.losses import Loss
from analysis.models.sample import Sample


class Predictor(Protocol):
    def predict(self, inputs: Any) -> np.ndarray:
        """One row of scores per model."""


class Trainer(ABC):
    def __init__(self, sample: Sample, seed: int) -> None:
        self.sample, self.seed = sample, seed

    @cached_property
    def linear(self) -> LeastSquares:
        """Box-Cox needs this even beside a model that takes text, gaps or sparse inputs."""
        inputs = self.sample.inputs
        if not isinstance(inputs, Design):
            try:
                dense = inputs.toarray() if hasattr(inputs, "toarray") else inputs
                inputs = np.asarray_chkfinite(dense, dtype=float)
            except ValueError:
                raise NotApplicableError(
                    "λ comes from a linear fit, which cannot take text, NaN or inf"
                ) from None
        return LeastSquares(inputs)

    @abstractmethod
    def fit(self, target: np.ndarray, loss: Loss) -> Any:
        """A model, in whatever form `residuals` and `predictor` take."""

    @abstractmethod
    def residuals(self, model: Any, target: np.ndarray) -> np.ndarray:
        """Residuals to smear with."""

    @abstractmethod
    def predictor(self, models: list[Any]) -> Predictor: ...


class LinearTrainer(Trainer):
    def fit(self, target: np.ndarray, loss: Loss) -> np.ndarray:
        return loss.solve(self.linear, target)

    def residuals(self, model: np.ndarray, target: np.ndarray) -> np.ndarray:
        return target - self.linear.fitted(model)

    def predictor(self, models: list[np.ndarray]) -> Predictor:
        return self.linear.predictor(models)


@dataclass(frozen=True, eq=False)
class Estimators:
    """Fitted scikit-learn estimators, each with the level and spread taken out of its target."""

    fits: Sequence[tuple[Any, float, float]]

    def predict(self, inputs: Any) -> np.ndarray:
        inputs = np.asarray(inputs) if isinstance(inputs, Design) else inputs
        scores = [
            level + spread * np.ravel(fit.predict(inputs)) for fit, level, spread in self.fits
        ]
        return np.array(scores, dtype=float)


class _Quiet:
    """Hides ConvergenceWarning: the lasso's smallest penalties stop short, and are rarely chosen.

    Python's filters are shared by all threads, so the first in sets them and the last out restores.
    """

    def __init__(self) -> None:
        self._lock, self._inside, self._restore = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        from sklearn.exceptions import ConvergenceWarning

        with self._lock:
            self._inside += 1
            if self._inside == 1:
                quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
                self._restore.enter_context(quiet)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if self._inside == 0:
                self._restore.close()


_QUIET = _Quiet()


class EstimatorTrainer(Trainer):
    """`standardised` makes a fit independent of the rows' order and of the target's unit."""

    def __init__(
        self, build: Callable[[Sample, int], Any], sample: Sample, seed: int, standardised: bool
    ) -> None:
        self._build, self._standardised = build, standardised
        if isinstance(sample.inputs, Design):
            sample = replace(sample, inputs=np.asarray(sample.inputs))
        self._order = np.arange(len(sample.y))
        if not hasattr(sample.inputs, "toarray"):
            identities = sample.identities()
            if sample.groups is None:  # No fold may score on a row by recalling its copy.
                sample = replace(sample, groups=identities)
            if standardised:
                self._order = np.argsort(identities, kind="stable")
        super().__init__(sample, seed)
        self._ordered = sample.take(self._order)

    def fit(self, target: np.ndarray, loss: Loss) -> tuple[Any, float, float]:
        return self._fit(replace(self._ordered, y=target[self._order]))

    def residuals(self, model: tuple[Any, float, float], target: np.ndarray) -> np.ndarray:
        """A flexible model's own residuals are too small, so it is refitted on folds."""
        rows = replace(self._ordered, y=target[self._order])
        final = getattr(model[0], "best_estimator_", model[0])
        final = final.steps[-1][1] if hasattr(final, "steps") else final
        pairs: Any = [(model, rows)]
        if not hasattr(final, "coef_") and not hasattr(final, "constant_"):
            pairs = ((self._fit(rows.take(a)), rows.take(b)) for a, b in rows.folds(self.seed))
        return np.concatenate(
            [test.y - Estimators([fit]).predict(test.inputs)[0] for fit, test in pairs]
        )

    def predictor(self, models: list[Any]) -> Predictor:
        return Estimators(models)

    def _fit(self, rows: Sample) -> tuple[Any, float, float]:
        # The solvers have absolute tolerances, which must not make the target's unit matter.
        level, spread = (rows.y.mean(), rows.y.std() or 1.0) if self._standardised else (0.0, 1.0)
        with _QUIET if self._standardised else nullcontext():
            fitted = self._build(rows, self.seed).fit(rows.inputs, (rows.y - level) / spread)
        return fitted, level, spread
