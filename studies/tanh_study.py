"""The tanh study: a fair comparison of its scalers, and its own procedure beside it.

The published procedure is wrong in two ways, and is kept here only to show what they do.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import preprocessing
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.tree import DecisionTreeRegressor

from analysis import Comparison, TanhScaler, book, compare
from studies.log_study import DATA, declared
from studies.tanh_data import Case

MODELS = ("linear", "ridge", "lasso", "tree", "forest")
SCALERS = {
    "standard": preprocessing.StandardScaler,
    "minmax": preprocessing.MinMaxScaler,
    "robust": preprocessing.RobustScaler,
    "power": preprocessing.PowerTransformer,
    "tanh": TanhScaler,
}
BOTH = "tanh+target"
LARGE_TABLE = 5_000
# On a large table, the splits for models other than least squares and forests.
FEWER_SPLITS = 5


@dataclass(frozen=True, eq=False)
class Results:
    # By model, then by scaler: the mean RMSE, and the verdict against standard scaling.
    rmse: pd.DataFrame
    verdicts: pd.DataFrame
    # Least squares and a constant under the published conversion, and the constant's true error.
    conversion: pd.Series
    # The published table's recipe: for each scaler, the best of linear, tree and forest.
    procedure: pd.Series


def published() -> pd.DataFrame:
    return pd.read_csv(DATA / "published/tanh-study.csv", index_col="dataset")


def forest_budget(rows: int) -> tuple[int, int]:
    """Splits and trees."""
    return (3, 10) if rows > LARGE_TABLE else (10, 40)


def baseline(case: Case) -> Comparison:
    """On plain random splits, as in the notebooks."""
    keys = declared(case.frame)
    return compare(
        case.frame, case.target, spec=keys, candidates=["raw"], clip="range", separate_cases=True
    )


@book.cached
def measure(case: Case) -> Results:
    base = baseline(case)
    slowest_first = MODELS[::-1]
    rows = book.each(partial(fair_comparison, base), slowest_first)
    errors, verdicts = (
        pd.DataFrame(part, slowest_first).loc[list(MODELS)] for part in zip(*rows, strict=True)
    )
    procedure = pd.Series(book.each(partial(_procedure, base), SCALERS), list(SCALERS))
    return Results(errors, verdicts, conversion_errors(base), procedure)


@book.cached
def fair_comparison(base: Comparison, model: str) -> tuple[dict[str, float], dict[str, str]]:
    """By scaler: the mean RMSE, and the verdict against standard scaling."""
    options: dict[str, Any] = {"model": model}
    if model == "forest":
        options = {"model": _forest(base), "splits": forest_budget(base.dataset.rows)[0]}
    elif model != "linear" and base.dataset.rows > LARGE_TABLE:
        options["splits"] = FEWER_SPLITS
    options["separate_cases"] = model not in ("tree", "forest")  # Those would recall a copy.
    runs = {}
    for scaler in SCALERS:
        candidates = ["tanh" if scaler == "tanh" else "raw"]
        runs[scaler] = base.rerun(scaler=scaler, candidates=candidates, jobs=1, **options), "raw"
    runs[BOTH], standard = (runs["tanh"][0], "tanh"), runs["standard"][0].errors("raw")
    return (
        {key: run.score(name).mean for key, (run, name) in runs.items()},
        {key: run.gain(name, over=standard).verdict for key, (run, name) in runs.items()},
    )


def conversion_errors(base: Comparison) -> pd.Series:
    rows = []
    for index in range(base.splits.count):
        (train, known), (test, wanted), actual = _separately_scaled(base, index, "tanh")
        guesses = LinearRegression().fit(train, known).predict(test), 0 * wanted + known.mean()
        rows.append([_converted(rmse(wanted, guess), actual) for guess in guesses])
    means = [*np.mean(rows, axis=0), base.score("constant").mean]
    return pd.Series(means, ["published", "constant_published", "constant"])


@book.cached
def _procedure(base: Comparison, scaler: str) -> float:
    best = []
    for index in range(forest_budget(base.dataset.rows)[0]):
        (train, known), (test, wanted), actual = _separately_scaled(base, index, scaler)
        models = (LinearRegression(), DecisionTreeRegressor(random_state=0), _forest(base))
        error = min(rmse(wanted, model.fit(train, known).predict(test)) for model in models)
        best.append(_converted(error, actual) if scaler == "tanh" else error)
    return float(np.mean(best))


def _forest(base: Comparison) -> RandomForestRegressor:
    trees = forest_budget(base.dataset.rows)[1]
    return RandomForestRegressor(trees, min_samples_leaf=2, random_state=0)


def _separately_scaled(base: Comparison, index: int, scaler: str) -> tuple[Any, Any, np.ndarray]:
    """Training rows and test rows, each scaled by its own statistics, and the true test targets."""
    inputs, y = base.dataset.frame[base.dataset.inputs], base.dataset.y
    numeric, table = inputs.select_dtypes("number").shape[1], pd.get_dummies(inputs, dtype=float)
    if scaler in ("standard", "minmax", "robust"):  # The notebooks give these the 0/1 columns too.
        numeric = table.shape[1]
    train, test = base.splits[index]
    filled, parts = table.fillna(table.iloc[train].median()).to_numpy(), []
    for rows in (train, test):
        part = filled[rows]
        part[:, :numeric] = SCALERS[scaler]().fit_transform(part[:, :numeric])
        parts.append((part, np.tanh(y[rows] / y[rows].mean()) if scaler == "tanh" else y[rows]))
    return parts[0], parts[1], y[test]


def _converted(error: float, actual: np.ndarray) -> float:
    """The published conversion: the inverse is applied to an error, not to the predictions."""
    return float(np.arctanh(error) * actual.mean())
