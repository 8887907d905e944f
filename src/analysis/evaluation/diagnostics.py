"""What explains a verdict: held-out predictions, prediction intervals and the Box-Cox profile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.errors import NotApplicableError
from analysis.evaluation.engine import Experiment
from analysis.evaluation.parallel import run_tasks
from analysis.evaluation.results import rounding_noise
from analysis.evaluation.splits import Splits
from analysis.models import box_cox
from analysis.models.conformal import calibrate, scaled_residuals
from analysis.models.fitting import fit_candidates
from analysis.models.skewness import skewness
from analysis.models.transforms import Asinh, Log1p

LEVEL = 0.9
# Coverage is pooled over splits until this many test rows are in, which fixes it to about 0.2%.
ENOUGH_TEST_ROWS = 20_000
MAX_SPLITS = 10
# Residuals are pooled over splits until there are this many.
SPREAD_ROWS = 1500
THIRDS = ("low", "middle", "high")


@dataclass(frozen=True)
class Coverage:
    """The share of test targets inside their interval, and the intervals' mean width."""

    share: float
    width: float


@dataclass(frozen=True)
class IntervalCheck:
    overall: Coverage
    by_third: tuple[Coverage, ...]


@dataclass(frozen=True, eq=False)
class BoxCoxProfile:
    power: float
    interval: tuple[float, float]
    powers: np.ndarray
    # Relative to the maximum.
    log_likelihoods: np.ndarray


@dataclass(frozen=True, eq=False)
class Holdout:
    """The first split's test targets and each candidate's predictions of them."""

    actual: np.ndarray
    predicted: dict[str, np.ndarray]
    # Mean prediction and the standard deviation of the residuals on the scale that was fitted,
    # as a share of their overall one, in up to ten bins of equal size.
    spread: dict[str, tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Shape:
    """The target before and after a log. Skewness is of the training rows, averaged over splits."""

    transform: str
    transformed: np.ndarray
    before: float
    after: float


def target_shape(y: np.ndarray, splits: Splits) -> Shape:
    """asinh stands in for log1p when the target has negative values."""
    transform = Log1p() if y.min() >= 0 else Asinh.of(y)
    transformed = transform.forward(y)
    trained = (splits[index][0] for index in range(splits.count))
    pairs = [(skewness(y[rows]), skewness(transformed[rows])) for rows in trained]
    before, after = np.mean(pairs, axis=0)
    return Shape("log1p" if y.min() >= 0 else "asinh", transformed, float(before), float(after))


@dataclass(frozen=True, eq=False)
class Diagnostics:
    intervals: dict[str, IntervalCheck]
    interval_splits: int
    holdout: Holdout
    box_cox: BoxCoxProfile | None

    def to_frame(self) -> pd.DataFrame:
        """Coverage and width of the 90% intervals, overall and by third of the prediction."""
        rows = {}
        for name, check in self.intervals.items():
            rows[name] = {"coverage": check.overall.share, "width": check.overall.width}
            for third, part in zip(THIRDS, check.by_third, strict=True):
                rows[name] |= {f"coverage_{third}": part.share, f"width_{third}": part.width}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("candidate")


def diagnose(experiment: Experiment, names: Sequence[str], jobs: int | None = None) -> Diagnostics:
    [holdout] = run_tasks(_holdout, [(experiment, names)], 1)
    [profile] = run_tasks(box_cox_profile, [(experiment,)], 1)
    return Diagnostics(*check_intervals(experiment, names, jobs), holdout, profile)


def check_intervals(
    experiment: Experiment, names: Sequence[str], jobs: int | None
) -> tuple[dict[str, IntervalCheck], int]:
    """Each candidate's held-out coverage, and the number of splits that it was pooled over."""
    splits = experiment.splits
    count = splits.count
    if splits.kind != "order":
        count = min(count, MAX_SPLITS, -(-ENOUGH_TEST_ROWS // len(splits[0][1])))
    tasks = ((experiment, index, names) for index in range(count))
    tallies = list(run_tasks(_interval_tallies, tasks, experiment.jobs(jobs, len(names))))
    intervals = {}
    for name in names:
        thirds = np.sum([tally[name] for tally in tallies], axis=0)
        parts = [_coverage(*row) for row in (thirds.sum(axis=0), *thirds)]
        intervals[name] = IntervalCheck(parts[0], tuple(parts[1:]))
    return intervals, count


def box_cox_profile(experiment: Experiment) -> BoxCoxProfile | None:
    """On all rows: it describes the data and is not used for any prediction."""
    if experiment.y.min() <= 0:
        return None
    try:
        profile = box_cox.Profile(experiment.y, experiment.linear_on_all_rows())
    except NotApplicableError:
        return None
    best = profile.best_power()
    low, high = profile.interval(best)
    ends = np.clip([min(low, 0) - 0.3, max(high, 1) + 0.3], -profile.limit, profile.limit)
    powers = np.union1d(np.linspace(ends[0], ends[1], 41), [low, best, high])
    values = np.array([profile.log_likelihood(power) for power in powers])
    return BoxCoxProfile(best, (low, high), powers, values - values.max())


def _coverage(rows: float, covered: float, width: float) -> Coverage:
    return (
        Coverage(float(covered / rows), float(width / rows)) if rows else Coverage(np.nan, np.nan)
    )


def _interval_tallies(
    experiment: Experiment, index: int, names: Sequence[str]
) -> dict[str, np.ndarray]:
    """For each candidate and third of its predictions: rows, rows covered, and summed width."""
    train, test = experiment.splits[index]
    encoder, structure = experiment.encoder(), experiment.splits.inner.take(train)
    inputs, y = encoder.fit_transform(experiment.columns, train), experiment.y[train]
    fits = fit_candidates(inputs, y, names, experiment.recipe, structure)
    calibrations = calibrate(fits, inputs, y, experiment.recipe, structure)
    actual = experiment.y[test]
    slack = rounding_noise(y)  # A bound on a whole-number target may miss it by rounding.
    tallies = {}
    for name, candidate, scores in fits.scores(encoder.transform(experiment.columns, test)):
        low, high = calibrations[name].interval(candidate, scores, LEVEL).T
        covered = (low - slack <= actual) & (actual <= high + slack)
        thirds = np.array_split(np.argsort(scores, kind="stable"), 3)
        tallies[name] = np.array(
            [(len(rows), covered[rows].sum(), (high[rows] - low[rows]).sum()) for rows in thirds]
        )
    return tallies


def _holdout(experiment: Experiment, names: Sequence[str]) -> Holdout:
    splits = experiment.splits
    first = experiment.y[splits[0][1]]
    pooled: dict[str, list[np.ndarray]] = {name: [] for name in names}
    for index in range(min(splits.count, -(-SPREAD_ROWS // len(first)))):
        fold = splits[index]
        fits, inputs = experiment.fit(fold, names)
        for name, candidate, scores in fits.scores(inputs):
            residuals = scaled_residuals(candidate, scores, experiment.y[fold[1]])
            pooled[name].append(np.array([candidate.predict(scores), residuals]))
    spread = {}
    for name, parts in pooled.items():
        predicted, residuals = np.hstack(parts)
        distinct = min(len(predicted), len(experiment.y))
        bins = np.array_split(np.argsort(predicted), int(np.clip(distinct // 30, 2, 10)))
        spread[name] = (
            np.array([predicted[rows].mean() for rows in bins]),
            np.array([residuals[rows].std() for rows in bins]) / (residuals.std() or 1.0),
        )
    return Holdout(first, {name: parts[0][0] for name, parts in pooled.items()}, spread)
