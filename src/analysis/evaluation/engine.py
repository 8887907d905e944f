"""Fitting every candidate on every split, and scoring it on the test rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from analysis.data import limits
from analysis.data.dataset import Dataset
from analysis.errors import InputError
from analysis.evaluation.parallel import default_jobs, run_tasks
from analysis.evaluation.scores import CONSTANT, Scores, rounding_noise
from analysis.evaluation.splits import Splits, plan_splits
from analysis.models.candidates import BASELINE, Candidate
from analysis.models.encoding import Columns, Encoder, kept_levels
from analysis.models.fitting import Recipe
from analysis.models.learners import LINEAR, Learner, is_least_squares
from analysis.models.metrics import shown_with
from analysis.models.sample import Sample
from analysis.options import Options

Progress = Callable[[int, int], None]
# A row's miss is kept if it holds this share of its split's squared error.
LARGE_MISS = 0.02


class Experiment:
    """A table with its splits and model: all that a worker needs to fit one split."""

    def __init__(
        self,
        dataset: Dataset,
        options: Options,
        jobs: int | None = None,
        splits: Splits | None = None,
    ) -> None:
        learner = LINEAR if is_least_squares(options.model) else Learner.of(options.model)
        self.recipe = Recipe(learner, options.clip, options.seed)
        self.encoder = Encoder(options.scaler, learner.penalised, dataset.pool_rare)
        self.metric, self.jobs = options.metric, jobs
        columns = Columns(dataset.frame[dataset.inputs])
        width = len(columns.numbers) + sum(
            len(kept_levels(columns.counts(name), dataset.pool_rare)) for name in columns.levels
        )
        self._cells = width * dataset.rows
        if width > limits.MAX_ENCODED_COLUMNS or self._cells > limits.MAX_ENCODED_CELLS:
            raise InputError(
                f"With a column per category, the inputs are {dataset.rows:,} × {width:,}. "
                f"The limits are {limits.MAX_ENCODED_COLUMNS:,} columns and "
                f"{limits.MAX_ENCODED_CELLS:,} cells. Leave some out with --drop."
            )
        self.splits = splits = splits or plan_splits(dataset, options, learner.memorises, width)
        # Other learners keep identical rows together in their own folds.
        grouped = splits.kind == "group" or (splits.kind == "distinct" and learner is LINEAR)
        groups, times = (splits.keys if wanted else None for wanted in (grouped, splits.windows))
        self.sample = Sample(columns, dataset.y, groups, times, columns.rows)
        if not isinstance(options.model, str) and learner is not LINEAR:
            self.encoder.by_name = not self._can_fit(by_name=False) and self._can_fit(by_name=True)

    def _can_fit(self, by_name: bool) -> bool:
        """Whether a user's own estimator takes a few rows in this form."""
        few = self.sample.take(np.arange(0, len(self.sample.y), len(self.sample.y) // 100 or 1))
        inputs = replace(self.encoder, by_name=by_name).fit_transform(few.inputs)
        try:
            self.recipe.fit(replace(few, inputs=inputs), [Candidate.named(BASELINE)])
        except (ValueError, TypeError, LookupError, AttributeError):
            return False
        return True

    def encoded(self, index: int) -> tuple[Sample, Sample]:
        """A split's training and test rows, encoded by what the training rows show."""
        train, test = map(self.sample.take, self.splits[index])
        encoder = replace(self.encoder)
        train = replace(train, inputs=encoder.fit_transform(train.inputs))
        return train, replace(test, inputs=encoder.transform(test.inputs))

    def on_splits(
        self, function: Callable[..., Any], count: int, candidates: list[Candidate]
    ) -> Iterator[Any]:
        """`function(self, index, candidates)` for each of the first `count` splits."""
        heavy = self.recipe.learner is not LINEAR
        jobs = self.jobs or default_jobs(self._cells, len(candidates), heavy)
        return run_tasks(function, ((self, index, candidates) for index in range(count)), jobs)


def evaluate(
    experiment: Experiment, candidates: Mapping[str, Candidate], progress: Progress | None = None
) -> Scores:
    """A candidate that fails on any split has no scores."""
    y, learner, count = experiment.sample.y, experiment.recipe.learner, experiment.splits.count
    skipped = {name: why for name, c in candidates.items() if (why := c.obstacle(y, learner))}
    runnable = [candidate for name, candidate in candidates.items() if name not in skipped]
    records, misses = [], []
    for done, (rows, failed, worst) in enumerate(experiment.on_splits(_score, count, runnable), 1):
        records += rows
        misses += worst
        skipped |= failed
        if progress:
            progress(done, count)
    table = pd.DataFrame([record for record in records if record["candidate"] not in skipped])
    largest = pd.DataFrame(misses, columns=["candidate", "row", "squared"])
    return Scores(table, largest, skipped, rounding_noise(y), abs(y.sum()) > 0.1 * np.abs(y).sum())


def _score(
    experiment: Experiment, index: int, candidates: list[Candidate]
) -> tuple[list[dict[str, Any]], dict[str, str], list[tuple[str, int, float]]]:
    train, test = experiment.encoded(index)
    fits, metrics = experiment.recipe.fit(train, candidates), shown_with(experiment.metric)
    variance = test.y.var() if test.y.min() < test.y.max() else np.nan
    split = {"split": index, "train_rows": len(train.y), "test_rows": len(test.y)}
    split["actual_total"] = test.y.sum()

    def errors(predictions: Iterable[np.ndarray]) -> dict[str, float]:
        return {m.name: m.score(test, p) for m, p in zip(metrics, predictions, strict=True)}

    records = [{"candidate": CONSTANT, **split, **errors(m.constant(train) for m in metrics)}]
    skipped, worst = dict(fits.skipped), list[tuple[str, int, float]]()
    assert test.positions is not None
    for name, fitted, scores in fits.scores(test.inputs):
        uncapped = fitted.uncapped(scores)
        predicted = np.clip(uncapped, *fitted.bounds)
        record: dict[str, Any] = {"candidate": name, **split, **errors([predicted] * len(metrics))}
        record["r2"] = 1 - record["rmse"] ** 2 / variance
        record["predicted_total"] = predicted.sum()
        record["clipped_rows"] = np.count_nonzero(predicted != uncapped)
        records.append(record)
        misses = np.abs(predicted - test.y)
        large = np.flatnonzero(misses > record["rmse"] * np.sqrt(LARGE_MISS * len(misses)))
        worst += zip(repeat(name), test.positions[large].tolist(), (misses[large] ** 2).tolist())
        if np.isnan(record["predicted_total"]):
            skipped[name] = "it gave predictions that are not numbers"
    if BASELINE in skipped:
        raise InputError(f"The model cannot be fitted to the raw target: {skipped[BASELINE]}")
    return records, skipped, worst
