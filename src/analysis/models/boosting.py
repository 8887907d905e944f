"""Gradient-boosted trees, with settings that suit the table's size, and native categories."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import ThreadpoolController

# By the fewest training rows: the rounds, the leaves per tree and the fewest rows per leaf.
SETTINGS = {0: (50, 4, 5), 300: (80, 6, 5), 1000: (80, 12, 10), 5000: (120, 31, 20)}
MAX_LEVELS = 255
# On fewer cells, threads spend longer waiting for each other than working.
THREADED_CELLS = 500_000
_THREADS = ThreadpoolController()


class Boosting(RegressorMixin, BaseEstimator):
    """Takes categories as 0/1 columns, like every other model, and gives the trees their codes."""

    def __init__(self, loss: str, random_state: int) -> None:
        self.loss = loss
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: Any = None) -> Self:
        # Where most targets are zero, it is the others that a tree has to go by.
        worth = min(len(y), 2 * int((y > y.min()).sum())) or len(y)
        rounds, leaves, rows = SETTINGS[max(least for least in SETTINGS if worth >= least)]
        self.categories_ = categories_in(X)
        self.trees_ = HistGradientBoostingRegressor(
            loss=self.loss,
            max_iter=rounds,
            max_leaf_nodes=leaves,
            min_samples_leaf=rows * len(y) // worth,
            categorical_features=list(range(len(self.categories_))) or None,
            # It would hold out rows at random, whatever their groups or times.
            early_stopping=False,
            random_state=self.random_state,
        )
        with _threads_for(X):
            self.trees_.fit(self._coded(X), y, sample_weight)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        with _threads_for(X):
            return self.trees_.predict(self._coded(X))

    def _coded(self, X: np.ndarray) -> np.ndarray:
        """A code per category, then the other columns. A level with no column is a gap."""
        rest, codes = np.ones(X.shape[1], bool), []
        for part in self.categories_:
            rest[part] = False
            codes.append(np.where(X[:, part].max(axis=1) == 1, X[:, part].argmax(axis=1), np.nan))
        return np.column_stack([*codes, X[:, rest]]) if codes else X


def _threads_for(X: np.ndarray) -> Any:
    return _THREADS.limit(limits=1 if X.size < THREADED_CELLS else None, user_api="openmp")


def categories_in(X: np.ndarray) -> list[slice]:
    """Runs of three or more 0/1 columns that have a single 1 in every row."""
    binary, found, start = ((X == 0) | (X == 1)).all(axis=0), [], 0
    while start < len(binary):
        ones, stop = np.zeros(len(X)), start
        while stop < len(binary) and binary[stop] and ones.min() == 0 and ones.max() <= 1:
            ones += X[:, stop]
            stop += 1
        whole = bool((ones == 1).all())
        if whole and 3 <= stop - start <= MAX_LEVELS:
            found.append(slice(start, stop))
        start = stop if whole else start + 1
    return found
