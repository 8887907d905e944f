"""Small experiments that explain the log study's results. Simulations are seeded."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.comparison import Comparison
from analysis.data.columns import ColumnReader
from analysis.data.dataset import Dataset
from analysis.evaluation.run import Run
from analysis.options import Options

OBESE_BMI = 30
UNIT_FACTORS = 10.0 ** np.arange(-7, 4)
SIMULATED_ROWS = 4000
SKEWNESS_LEVELS = (1.0, 2.0, 3.0)
SHOWN = ("log", "log+smearing", "poisson")


def with_obese_smokers(insurance: Comparison) -> Comparison:
    """The insurance comparison with one more input: smoker × (BMI of 30 or more)."""
    dataset, name = insurance.dataset, "smoker × obesity"
    term = dataset.frame["smoker"] * (dataset.frame["bmi"] >= OBESE_BMI)
    wider = replace(
        dataset,
        frame=dataset.frame.assign(**{name: term}),
        readers=(*dataset.readers, ColumnReader(name, "number")),
    )
    return Comparison(Run(wider, replace(insurance.options, candidates=("log1p",))))


def raw_effects(result: Comparison) -> dict[str, float]:
    """The least-squares coefficient of each numeric input, on all rows."""
    linear, y = result.diagnostics._linear(), result.dataset.y
    coefficients = linear.predictor([linear.solve(y)]).coefficients[0]
    return dict(
        zip(result._run.experiment.sample.inputs.numbers, coefficients.tolist(), strict=False)
    )


def smearing_by_fifth(result: Comparison) -> tuple[float, np.ndarray]:
    """Duan's multiplier for the log, and the one that each fifth of the predictions would need."""
    linear, y = result.diagnostics._linear(), result.dataset.y
    medians = np.exp(linear.fitted(linear.solve(np.log(y))))
    fifths = np.array_split(np.argsort(medians), 5)
    needed = [y[rows].sum() / medians[rows].sum() for rows in fifths]
    return float(np.mean(y / medians)), np.array(needed)


def gains_by_unit(result: Comparison) -> np.ndarray:
    """The RMSE gain of log1p with the target multiplied by each of `UNIT_FACTORS`."""
    dataset, options, gains = result.dataset, replace(result.options, candidates=("log1p",)), []
    for factor in UNIT_FACTORS:
        scaled = replace(
            dataset, frame=dataset.frame.assign(**{dataset.target: dataset.y * factor})
        )
        gains.append(Comparison(Run(scaled, options)).gain("log1p", metric="rmse").percent)
    return np.array(gains, dtype=float)


@dataclass(frozen=True, eq=False)
class Simulation:
    process: str
    result: Comparison
    skewness: float
    power: float


def simulate(process: str, wanted_skewness: float, seed: int = 0) -> Simulation:
    """A table from an additive or a multiplicative process, tuned to the skewness wanted."""
    from scipy.optimize import brentq

    first, second, noise = np.random.default_rng(seed).normal(size=(3, SIMULATED_ROWS))

    def table(spread: float) -> pd.DataFrame:
        if process == "additive":
            a, b = np.exp(spread * first), np.exp(spread * second)
            signal = 100 * (a + b)
            y = signal + 0.3 * signal.std() * (noise - noise.min())  # Shifted to stay positive.
            return pd.DataFrame({"a": a, "b": b, "y": y})
        y = 100 * np.exp(spread * (first + second + 0.3 * np.sqrt(2) * noise) / 2)
        return pd.DataFrame({"a": first, "b": second, "y": y})

    spread = brentq(lambda s: table(s)["y"].skew() - wanted_skewness, 0.05, 1.3)
    dataset = Dataset(
        table(spread), "y", (ColumnReader("a", "number"), ColumnReader("b", "number"))
    )
    options = Options(candidates=SHOWN, clip="range")
    result = Comparison(Run(dataset, options))
    profile = result.diagnostics.box_cox
    assert profile is not None
    return Simulation(process, result, dataset.frame["y"].skew(), profile.power)
