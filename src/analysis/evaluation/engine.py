"""Fitting every candidate on every split, and scoring it on the test rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.data import limits
from analysis.data.dataset import Dataset
from analysis.errors import InputError
from analysis.evaluation.parallel import default_jobs, run_tasks
from analysis.evaluation.scores import CONSTANT, Scores, rounding_noise
from analysis.evaluation.splits import plan_splits
from analysis.models.candidates import BASELINE, Candidate
from analysis.models.encoding import Columns, Encoder, kept_levels
from analysis.models.fitting import Recipe
from analysis.models.learners import LINEAR, Learner, is_least_squares
from analysis.models.metrics import shown_with
from analysis.models.sample import Sample
from analysis.options import Options

Progress = Callable[[int, int], None]


class Experiment:
    """A table with its splits and model: all that a worker needs to fit one split."""

    def __init__(self, dataset: Dataset, options: Options, jobs: int | None = None) -> None:
        learner = LINEAR if is_least_squares(options.model) else Learner.of(options.model)
        self.recipe = Recipe(learner, options.clip, options.seed)
        self.encoder = Encoder(options.scaler, learner.penalised, dataset.pool_rare)
        self.splits = splits = plan_splits(dataset, options, learner.memorises)
        self.metric, self.jobs = options.metric, jobs
        columns = Columns(dataset.frame[dataset.inputs])
        groups, times = (
            splits.keys if splits.kind == kind else None for kind in ("group", "order")
        )
        self.sample = Sample(columns, dataset.y, groups, times)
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
    records = []
    for done, (rows, failed) in enumerate(experiment.on_splits(_score, count, runnable), 1):
        records += rows
        skipped |= failed
        if BASELINE in skipped:
            raise InputError(f"The model cannot be fitted to the raw target: {skipped[BASELINE]}")
        if progress:
            progress(done, count)
    table = pd.DataFrame([record for record in records if record["candidate"] not in skipped])
    return Scores(table, skipped, rounding_noise(y), abs(y.sum()) > 0.1 * np.abs(y).sum())


def _score(
    experiment: Experiment, index: int, candidates: list[Candidate]
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    train, test = experiment.encoded(index)
    fits, metrics = experiment.recipe.fit(train, candidates), shown_with(experiment.metric)
    variance = test.y.var() if test.y.min() < test.y.max() else np.nan
    split = {"split": index, "train_rows": len(train.y), "test_rows": len(test.y)}
    split["actual_total"] = test.y.sum()

    def errors(predictions: Iterable[np.ndarray]) -> dict[str, float]:
        return {m.name: m.score(test, p) for m, p in zip(metrics, predictions, strict=True)}

    records = [{"candidate": CONSTANT, **split, **errors(m.constant(train) for m in metrics)}]
    skipped = dict(fits.skipped)
    for name, fitted, scores in fits.scores(test.inputs):
        uncapped = fitted.uncapped(scores)
        predicted = np.clip(uncapped, *fitted.bounds)
        record: dict[str, Any] = {"candidate": name, **split, **errors([predicted] * len(metrics))}
        record["r2"] = 1 - record["rmse"] ** 2 / variance
        record["predicted_total"] = predicted.sum()
        record["clipped_rows"] = np.count_nonzero(predicted != uncapped)
        records.append(record)
        if np.isnan(record["predicted_total"]):
            skipped[name] = "it gave predictions that are not numbers"
    return records, skipped
