"""Gradient-boosted trees, with settings that suit the table's size, and native categories."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import ThreadpoolController

from analysis.features.matrices import Coded

# By the fewest training rows: the rounds, the learning rate, the leaves per tree and the fewest
# rows per leaf. On a small table, a few long steps are as accurate as many short ones.
SETTINGS = {
    0: (20, 0.25, 4, 5),
    300: (32, 0.25, 6, 5),
    1000: (80, 0.1, 12, 10),
    5000: (120, 0.1, 31, 20),
}
# On fewer cells, threads spend longer waiting for each other than working.
THREADED_CELLS = 500_000
_THREADS = ThreadpoolController()


class Boosting(RegressorMixin, BaseEstimator):
    """It takes a `Coded`, or an array of numbers."""

    def __init__(self, loss: str, random_state: int) -> None:
        self.loss = loss
        self.random_state = random_state

    def fit(self, X: Coded | np.ndarray, y: np.ndarray, sample_weight: Any = None) -> Self:
        # Where most targets are zero, it is the others that a tree has to go by.
        worth = min(len(y), 2 * int((y > y.min()).sum())) or len(y)
        rounds, rate, leaves, rows = SETTINGS[max(least for least in SETTINGS if worth >= least)]
        categories = list(range(X.categories)) if isinstance(X, Coded) else []
        self.trees_ = HistGradientBoostingRegressor(
            loss=self.loss,
            max_iter=rounds,
            learning_rate=rate,
            max_leaf_nodes=leaves,
            min_samples_leaf=rows * len(y) // worth,
            categorical_features=categories or None,
            # It would hold out rows at random, whatever their groups or times.
            early_stopping=False,
            random_state=self.random_state,
        )
        values = _values(X)
        with _threads_for(values):
            self.trees_.fit(values, y, sample_weight)
        return self

    def predict(self, X: Coded | np.ndarray) -> np.ndarray:
        values = _values(X)
        # Under a log link the trees can run away. Such a prediction is capped like any other.
        with _threads_for(values), np.errstate(over="ignore"):
            return self.trees_.predict(values)


def _values(X: Coded | np.ndarray) -> np.ndarray:
    return X.values if isinstance(X, Coded) else X


def _threads_for(values: np.ndarray) -> Any:
    return _THREADS.limit(limits=1 if values.size < THREADED_CELLS else None, user_api="openmp")
