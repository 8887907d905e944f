"""The tanh study: a fair comparison of its scalers, and its own procedure beside it.

The published procedure is wrong in two ways, and is kept here only to show what they do.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.data.dataset import Dataset
from analysis.evaluation.engine import Experiment, evaluate
from analysis.evaluation.parallel import run_tasks
from analysis.evaluation.scores import rounding_noise
from analysis.evaluation.verdicts import Gain, paired_gain
from analysis.models.candidates import Candidate
from analysis.models.learners import LEARNERS as MODELS
from analysis.models.scalers import SCALERS
from analysis.options import Options

RIVALS = ("standard", "minmax", "robust", "power")
INPUTS_ONLY, INPUTS_AND_TARGET = "tanh", "tanh+target"
LARGE_TABLE = 5_000


@dataclass(frozen=True)
class ForestBudget:
    splits: int
    trees: int

    @classmethod
    def of(cls, dataset: Dataset) -> "ForestBudget":
        return cls(3, 10) if dataset.rows > LARGE_TABLE else cls(20, 40)


@dataclass(frozen=True)
class Conversion:
    """Mean RMSE of least squares, on the target's scale or claiming to be."""

    published: float
    constant_published: float
    constant: float


@dataclass(frozen=True, eq=False)
class TanhResults:
    # By model, then by scaler.
    rmse: dict[str, dict[str, float]]
    over_standard: dict[str, dict[str, Gain]]
    conversion: Conversion
    # The published table's recipe: for each scaler, the best of linear, tree and forest.
    procedure: dict[str, float]
    budget: ForestBudget


def run_tanh_study(dataset: Dataset) -> TanhResults:
    scalers = (*RIVALS, INPUTS_ONLY)
    cells = [(model, scaler) for model in reversed(MODELS) for scaler in scalers]
    tasks: list[tuple[Any, ...]] = [(_procedure, dataset, scaler) for scaler in scalers]
    tasks += [(fair_errors, dataset, *cell) for cell in cells]
    outcomes = list(run_tasks(_call, tasks, -1, prefer="processes"))

    errors: dict[str, dict[str, np.ndarray]] = {model: {} for model in MODELS}
    for (model, _), found in zip(cells, outcomes[len(scalers) :], strict=True):
        errors[model] |= found
    noise = rounding_noise(dataset.y)
    return TanhResults(
        rmse={m: {name: float(e.mean()) for name, e in row.items()} for m, row in errors.items()},
        over_standard={
            m: {name: paired_gain(row["standard"], e, 0.25, noise) for name, e in row.items()}
            for m, row in errors.items()
        },
        conversion=conversion_errors(dataset),
        procedure=dict(zip(scalers, outcomes, strict=False)),
        budget=ForestBudget.of(dataset),
    )


def _call(function: Any, *arguments: Any) -> Any:
    return function(*arguments)


def _forest(budget: ForestBudget) -> Any:
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(budget.trees, min_samples_leaf=2, random_state=0)


def fair_errors(dataset: Dataset, model: str, scaler: str) -> dict[str, np.ndarray]:
    options, budget = Options(model=model, scaler=scaler, clip="range"), ForestBudget.of(dataset)
    if model == "forest":
        options = replace(options, model=_forest(budget), splits=budget.splits)
    names = {"raw": scaler} | ({"tanh": INPUTS_AND_TARGET} if scaler == INPUTS_ONLY else {})
    scores = evaluate(Experiment(dataset, options, 1), {n: Candidate.named(n) for n in names})
    return {label: scores.values(name, "rmse") for name, label in names.items()}


def _separately_scaled(
    experiment: Experiment, index: int, scaler: str
) -> tuple[list[np.ndarray], list[np.ndarray], np.ndarray]:
    """Inputs and targets for training and for testing, each scaled by its own statistics."""
    from sklearn.preprocessing import PowerTransformer

    train, test = experiment.encoded(index)
    numeric = len(experiment.sample.inputs.numbers)
    inputs, targets = [np.asarray(train.inputs), np.asarray(test.inputs)], [train.y, test.y]
    for part in inputs:
        scaling = PowerTransformer() if scaler == "power" else SCALERS[scaler].build(False)[0]
        part[:, :numeric] = scaling.fit_transform(part[:, :numeric])
    if scaler == "tanh":
        targets = [np.tanh(target / target.mean()) for target in targets]
    return inputs, targets, test.y


def published_conversion(error: float, actual: np.ndarray) -> float:
    """The inverse applied to an error, where it belongs on the predictions."""
    return float(np.arctanh(error) * actual.mean())


def _rmse(predicted: np.ndarray | float, actual: np.ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - actual) ** 2)))


def conversion_errors(dataset: Dataset) -> Conversion:
    from sklearn.linear_model import LinearRegression

    experiment, rows = Experiment(dataset, Options()), []
    for index in range(experiment.splits.count):
        (train, test), (known, wanted), actual = _separately_scaled(experiment, index, "tanh")
        predicted = LinearRegression().fit(train, known).predict(test)
        converted = [
            published_conversion(_rmse(p, wanted), actual) for p in (predicted, known.mean())
        ]
        rows.append([*converted, _rmse(dataset.y[experiment.splits[index][0]].mean(), actual)])
    return Conversion(*np.mean(rows, axis=0).tolist())


def _procedure(dataset: Dataset, scaler: str) -> float:
    from sklearn.linear_model import LinearRegression
    from sklearn.tree import DecisionTreeRegressor

    experiment, budget, best = Experiment(dataset, Options()), ForestBudget.of(dataset), []
    for index in range(budget.splits):
        (train, test), (known, wanted), actual = _separately_scaled(experiment, index, scaler)
        models = (LinearRegression(), DecisionTreeRegressor(random_state=0), _forest(budget))
        error = min(_rmse(model.fit(train, known).predict(test), wanted) for model in models)
        best.append(published_conversion(error, actual) if scaler == "tanh" else error)
    return float(np.mean(best))
