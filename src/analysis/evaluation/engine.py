"""Fitting every candidate on every split, and scoring it on the test rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.data import limits
from analysis.data.dataset import Dataset
from analysis.errors import InputError
from analysis.evaluation.parallel import default_jobs, run_tasks
from analysis.evaluation.splits import Splits, plan_splits
from analysis.models.candidates import obstacles
from analysis.models.design import Design
from analysis.models.encoding import Columns, Encoder, kept_levels
from analysis.models.fitting import Fits, Recipe, fit_candidates, is_least_squares
from analysis.models.folds import Fold
from analysis.models.least_squares import LeastSquares
from analysis.options import Options

Progress = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class Scores:
    """One candidate's test scores, one per split."""

    rmse: np.ndarray
    mae: np.ndarray
    r2: np.ndarray
    predicted_total: np.ndarray
    clipped: np.ndarray


@dataclass(frozen=True, eq=False)
class Evaluation:
    scores: dict[str, Scores]
    skipped: dict[str, str]
    # The errors of the training mean (RMSE) and the training median (MAE) as predictions.
    constant: dict[str, np.ndarray]
    actual_total: np.ndarray
    train_rows: np.ndarray
    test_rows: np.ndarray

    @property
    def test_ratio(self) -> float:
        """Test rows per training row, to two decimals, so that an 80/20 split gives 0.25."""
        return float(np.mean(self.test_rows / self.train_rows).round(2))


class Experiment:
    """A dataset with its splits and model: all that a worker needs to fit one split."""

    def __init__(self, dataset: Dataset, options: Options) -> None:
        self.y = dataset.y
        self.columns = Columns(dataset.frame[dataset.inputs])
        self.splits: Splits = plan_splits(dataset, options)
        self.recipe = recipe_of(options)
        self._encoding = (options.scaler, options.model, dataset.pool_rare)
        self.width = len(self.columns.numbers) + sum(
            len(kept_levels(np.bincount(self.columns.codes(name)), dataset.pool_rare))
            for name in self.columns.levels
        )
        cells = self.width * dataset.rows
        if self.width > limits.MAX_ENCODED_COLUMNS or cells > limits.MAX_ENCODED_CELLS:
            raise InputError(
                f"With a column per category, the inputs are {dataset.rows:,} × {self.width:,}. "
                f"The limits are {limits.MAX_ENCODED_COLUMNS:,} columns and "
                f"{limits.MAX_ENCODED_CELLS:,} cells. Leave some out with --drop."
            )

    def jobs(self, wanted: int | None, candidates: int) -> int | None:
        cells = self.width * len(self.y)
        return wanted or default_jobs(cells, candidates, heavy=not self.recipe.is_linear)

    def encoder(self) -> Encoder:
        return Encoder(*self._encoding)

    def linear_on_all_rows(self) -> LeastSquares:
        """For describing the data. No score comes from it."""
        inputs = self.encoder().fit_transform(self.columns, np.arange(len(self.y)))
        return LeastSquares(inputs, overwrite=True)

    def fit(self, fold: Fold, names: Sequence[str]) -> tuple[Fits, Design]:
        """The candidates fitted to the training rows, and the encoded test rows."""
        train, test = fold
        encoder = self.encoder()
        fits = fit_candidates(
            encoder.fit_transform(self.columns, train),
            self.y.take(train),
            names,
            self.recipe,
            self.splits.inner.take(train),
            overwrite=True,
        )
        return fits, encoder.transform(self.columns, test)


def recipe_of(options: Options) -> Recipe:
    model = "linear" if is_least_squares(options.model) else options.model
    return Recipe(model, options.clip, options.seed)


def evaluate(
    experiment: Experiment,
    names: Sequence[str],
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    skipped = obstacles(names, experiment.y, linear=experiment.recipe.is_linear)
    runnable = [name for name in names if name not in skipped]
    count = experiment.splits.count
    tasks = ((experiment, index, runnable) for index in range(count))
    # After freeing one large block, glibc keeps smaller ones on its heap. Otherwise it returns
    # each split's arrays to the kernel, and faulting them back in takes a third of the time.
    np.empty(31_000_000, np.uint8)
    outcomes = []
    for outcome in run_tasks(_score_split, tasks, experiment.jobs(jobs, len(runnable))):
        outcomes.append(outcome)
        skipped |= outcome[1]
        if "raw" in skipped:
            raise InputError(f"The model cannot be fitted to the raw target: {skipped['raw']}")
        if progress:
            progress(len(outcomes), count)

    measured, _, facts = zip(*outcomes, strict=True)
    rmse, mae, total, train_rows, test_rows = np.array(facts).T
    return Evaluation(
        scores={
            name: Scores(*np.array([split[name] for split in measured]).T)
            for name in names
            if name not in skipped
        },
        skipped={name: skipped[name] for name in names if name in skipped},
        constant={"rmse": rmse, "mae": mae},
        actual_total=total,
        train_rows=train_rows.astype(int),
        test_rows=test_rows.astype(int),
    )


def _score_split(
    experiment: Experiment, index: int, names: Sequence[str]
) -> tuple[dict[str, tuple[float, ...]], dict[str, str], tuple[float, ...]]:
    train, test = fold = experiment.splits[index]
    fits, inputs = experiment.fit(fold, names)
    actual, known = experiment.y.take(test), experiment.y.take(train)
    variance = actual.var() if actual.min() < actual.max() else np.nan
    measured: dict[str, tuple[float, ...]] = {}
    skipped = dict(fits.skipped)
    for name, candidate, scores in fits.scores(inputs):
        uncapped = candidate.uncapped(scores)
        predicted = np.clip(uncapped, *candidate.bounds)
        errors = predicted - actual
        squared = errors @ errors / len(errors)
        if np.isnan(squared):
            skipped[name] = "it gave predictions that are not numbers"
            continue
        clipped = int(np.count_nonzero(predicted != uncapped))
        mae = np.abs(errors).mean()
        measured[name] = (squared**0.5, mae, 1 - squared / variance, predicted.sum(), clipped)
    constant = (
        np.mean((actual - known.mean()) ** 2) ** 0.5,
        np.abs(actual - _median(known)).mean(),
    )
    return measured, skipped, (*constant, actual.sum(), len(train), len(test))


def _median(values: np.ndarray) -> float:
    """`np.median` without its copy and its search for NaN. Reorders `values`."""
    middle = len(values) // 2
    values.partition(middle)
    return values[middle] if len(values) % 2 else (values[:middle].max() + values[middle]) / 2
