"""The result of a comparison: what the terminal, the JSON, a report and a chapter all show."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.data.dataset import Dataset
from analysis.errors import NotApplicableError
from analysis.evaluation.diagnostics import Diagnostics, Shape, diagnose, target_shape
from analysis.evaluation.engine import Evaluation, Experiment, recipe_of
from analysis.evaluation.results import (
    CandidateResult,
    ranking,
    recommend,
    rounding_noise,
    summarise,
)
from analysis.evaluation.sentences import verdict_sentences
from analysis.evaluation.splits import Splits
from analysis.evaluation.verdicts import Gain, paired_gain
from analysis.models.candidates import CANDIDATES
from analysis.options import METRICS, Options, check_choice

if TYPE_CHECKING:
    from analysis.models.pipeline import TablePipeline


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Every candidate's held-out scores on one table, and the recommendation that follows."""

    dataset: Dataset
    options: Options
    splits: Splits
    evaluation: Evaluation
    # Findings that put the verdict itself in doubt, and so come before it.
    warnings: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    jobs: int | None = field(default=None, compare=False)

    @property
    def target(self) -> str:
        return self.dataset.target

    @property
    def metric(self) -> str:
        return self.options.metric

    @property
    def skipped(self) -> dict[str, str]:
        return self.evaluation.skipped

    @property
    def notes(self) -> list[str]:
        return [*self.warnings, *self.dataset.notes, *self.advice]

    @cached_property
    def candidates(self) -> dict[str, CandidateResult]:
        return summarise(self.evaluation, self.dataset.y)

    @property
    def ranked(self) -> list[str]:
        return ranking(self.candidates, self.metric)

    @property
    def recommended(self) -> str:
        return recommend(self.candidates, self.metric, self.dataset.rows)

    @property
    def beats_constant(self) -> bool:
        return any(self.gain(name, over="constant").verdict == "better" for name in self.ranked)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        """Interval coverage, held-out predictions and the Box-Cox profile, on first use."""
        return diagnose(Experiment(self.dataset, self.options), list(self.candidates), self.jobs)

    @cached_property
    def shape(self) -> Shape:
        return target_shape(self.dataset.y, self.splits)

    def errors(self, name: str, metric: str | None = None) -> np.ndarray:
        """The error on each split of a candidate, or of "constant"."""
        metric = metric or self.metric
        if name == "constant":
            return self.evaluation.constant[metric]
        return getattr(self.evaluation.scores[name], metric)

    def gain(self, name: str, over: str = "raw", metric: str | None = None) -> Gain:
        """The paired gain of one candidate over another, or over "constant"."""
        reference, errors = self.errors(over, metric), self.errors(name, metric)
        noise = rounding_noise(self.dataset.y)
        return paired_gain(reference, errors, self.evaluation.test_ratio, noise)

    def fit(self, candidate: str | None = None) -> "TablePipeline":
        """The recommended candidate, or the one named, fitted on all rows."""
        from analysis.models.pipeline import TableEncoder, TablePipeline
        from analysis.models.regressor import TargetRegressor

        name = candidate or self.recommended
        check_choice("candidate", name, CANDIDATES)
        if name in self.skipped:
            raise NotApplicableError(f"'{name}' does not apply: {self.skipped[name]}.")
        dataset, options, recipe = self.dataset, self.options, recipe_of(self.options)
        named = recipe.model if isinstance(recipe.model, str) else None
        encoder = TableEncoder(dataset.readers, options.scaler, named, dataset.pool_rare)
        regressor = TargetRegressor(
            recipe.model, method=name, clip=recipe.clip, intervals=True, random_state=recipe.seed
        )
        structure = self.splits.inner
        inputs = encoder.fit_clean(dataset.frame[dataset.inputs])
        regressor.fit(inputs, dataset.y, groups=structure.groups, times=structure.times)
        return TablePipeline(
            [("inputs", encoder), ("model", regressor)],
            group=dataset.splitter if self.splits.kind == "group" else None,
            order_by=dataset.splitter if self.splits.kind == "order" else None,
        )

    def to_frame(self) -> pd.DataFrame:
        """One row per candidate, best first."""
        rows = {}
        for name in self.ranked:
            result = self.candidates[name]
            row: dict[str, Any] = {}
            for metric in METRICS:
                error, gain = result.errors[metric], result.gains[metric]
                low, high = gain.interval or (np.nan, np.nan)
                row |= {
                    metric: error.mean,
                    f"{metric}_std": error.std,
                    f"{metric}_gain": np.nan if gain.percent is None else gain.percent,
                    f"{metric}_low": low,
                    f"{metric}_high": high,
                    f"{metric}_verdict": gain.verdict,
                }
            rows[name] = row | {
                "r2": result.r2.mean,
                "r2_std": result.r2.std,
                "total_ratio": np.nan if result.total_ratio is None else result.total_ratio,
                "clipped": result.clipped,
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("candidate")

    def per_split(self) -> pd.DataFrame:
        """One row per candidate and split."""
        frames = [
            pd.DataFrame(
                {
                    "candidate": name,
                    "split": np.arange(self.splits.count),
                    "train_rows": self.evaluation.train_rows,
                    "test_rows": self.evaluation.test_rows,
                    "r2": scores.r2,
                    "rmse": scores.rmse,
                    "mae": scores.mae,
                    "clipped_rows": scores.clipped.astype(int),
                }
            )
            for name, scores in self.evaluation.scores.items()
        ]
        return pd.concat(frames, ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        """Plain values that make strict JSON."""
        model = self.options.model
        return {
            "target": self.target,
            "rows": self.dataset.rows,
            "inputs": self.dataset.inputs,
            "metric": self.metric,
            "recommended": self.recommended,
            "summary": " ".join(verdict_sentences(self)),
            "model": model if isinstance(model, str) else type(model).__name__,
            "scaler": self.options.scaler,
            "clip": self.options.clip,
            "splits": {"kind": self.splits.kind, "count": self.splits.count},
            "candidates": {name: _plain(self.candidates[name]) for name in self.ranked},
            "constant": {
                metric: float(self.errors("constant", metric).mean()) for metric in METRICS
            },
            "skipped": dict(self.skipped),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        return f"<Comparison of {self.target!r} by {self.metric}: use {self.recommended!r}>"


def _plain(result: CandidateResult) -> dict[str, Any]:
    def finite(value: float) -> float | None:
        return value if np.isfinite(value) else None

    by_metric = {
        metric: {
            "mean": result.errors[metric].mean,
            "std": result.errors[metric].std,
            "gain": gain.percent,
            "interval": list(gain.interval) if gain.interval else None,
            "verdict": gain.verdict,
        }
        for metric, gain in result.gains.items()
    }
    return by_metric | {
        "r2": {"mean": finite(result.r2.mean), "std": finite(result.r2.std)},
        "total_ratio": result.total_ratio,
        "clipped": result.clipped,
    }
