"""`compare` against the loop that a careful scikit-learn user would write."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import boxcox, inv_boxcox
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import GammaRegressor, LinearRegression, PoissonRegressor
from sklearn.model_selection import cross_validate, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from analysis import compare
from analysis.data.loading import load
from benchmarks.timing import ROOT, Row, medians

THREE = ["raw", "log1p", "sqrt"]
SCORING = ["r2", "neg_root_mean_squared_error", "neg_mean_absolute_error"]
Function = Callable[[np.ndarray], np.ndarray]


class Remedy(RegressorMixin, BaseEstimator):
    """What scikit-learn lacks: a learned transform, and smearing from 20 residual quantiles."""

    def __init__(self, name: str, smear: bool) -> None:
        self.name, self.smear = name, smear

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        forward, self.inverse_ = functions(self.name, X, y)
        target = forward(y)
        self.model_ = LinearRegression().fit(X, target)
        self.offsets_ = np.zeros(1)
        if self.smear:
            self.offsets_ = np.quantile(target - self.model_.predict(X), (np.arange(20) + 0.5) / 20)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.nan_to_num(self.inverse_(self.model_.predict(X)[:, None] + self.offsets_)).mean(1)


def functions(name: str, X: np.ndarray, y: np.ndarray) -> tuple[Function, Function]:
    if name == "box-cox":
        scale = np.exp(np.log(y).mean())
        basis = np.linalg.qr(np.column_stack([np.ones(len(y)), X]))[0]

        def residual_sum(power: float) -> float:
            z = boxcox(y / scale, power)
            return float(z @ z - np.sum((z @ basis) ** 2))

        power = minimize_scalar(residual_sum, bounds=(-3, 3)).x
        return lambda v: boxcox(v / scale, power), lambda z: scale * inv_boxcox(z, power)
    if name == "asinh":
        scale = np.median(y)
        return lambda v: np.arcsinh(v / scale), lambda z: scale * np.sinh(z)
    if name == "tanh":
        scale = y.mean()
        return lambda v: np.tanh(v / scale), lambda z: scale * np.arctanh(z.clip(-0.9999, 0.9999))
    return FIXED[name]


FIXED: dict[str, Any] = {
    "log": (np.log, np.exp),
    "log1p": (np.log1p, np.expm1),
    "sqrt": (np.sqrt, np.square),
}


def peer(name: str) -> BaseEstimator:
    if name == "raw":
        return LinearRegression()
    if name in FIXED:
        forward, inverse = FIXED[name]
        return TransformedTargetRegressor(
            LinearRegression(), func=forward, inverse_func=inverse, check_inverse=False
        )
    if name in ("poisson", "gamma"):
        glm = PoissonRegressor if name == "poisson" else GammaRegressor
        return make_pipeline(StandardScaler(), glm(alpha=0, solver="newton-cholesky"))
    return Remedy(name.removesuffix("+smearing"), name.endswith("+smearing"))


def measure() -> Iterator[Row]:
    frame = load(ROOT / "data/diamonds.yml")[0].frame.reset_index(drop=True)
    everything = list(compare(frame, "price").candidates)
    yield race("Diamonds: `raw`, `log1p`, `sqrt`", frame, THREE, target=7, repeats=9)
    as_saved = pd.read_csv(ROOT / "data/diamonds.csv")
    yield race("The same, with the grades as text", as_saved, THREE, target=7, repeats=9)
    yield race(f"Diamonds: all {len(everything)} default candidates", frame, everything, 5, 3)


def race(work: str, frame: pd.DataFrame, names: list[str], target: float, repeats: int) -> Row:
    X = pd.get_dummies(frame.drop(columns="price"), drop_first=True).to_numpy(float)
    y = frame["price"].to_numpy(float)

    def ours() -> str:
        return compare(frame, "price", candidates=names).recommended

    def loop(jobs: int) -> None:
        rows = np.arange(len(y))
        splits = [train_test_split(rows, test_size=0.2, random_state=seed) for seed in range(20)]
        for name in names:
            cross_validate(peer(name), X, y, cv=splits, scoring=SCORING, n_jobs=jobs)

    # The peer gets the better of one process with threaded BLAS, and one process per core.
    seconds, *peers = medians([ours, partial(loop, 1), partial(loop, -1)], repeats)
    return Row(work, seconds, min(peers), target, faster=True)
