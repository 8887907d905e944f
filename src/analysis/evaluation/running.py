"""Running a comparison on a clean table."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.data.dataset import Dataset
from analysis.data.limits import MIN_ROWS
from analysis.errors import InputError
from analysis.evaluation.advice import advice, describe_extremes, extreme_rows
from analysis.evaluation.cache import COMPUTING, cached, code_fingerprint
from analysis.evaluation.comparison import Comparison
from analysis.evaluation.engine import Experiment, Progress, evaluate
from analysis.evaluation.leaks import leak_warnings
from analysis.evaluation.parallel import check_jobs
from analysis.evaluation.verdicts import MARGIN
from analysis.models.candidates import SMEARING, chosen_candidates
from analysis.options import METRICS, Options
from analysis.text import counted, signed

OVERSHOOT = 1.5


def run_comparison(
    dataset: Dataset,
    options: Options,
    *,
    jobs: int | None = None,
    cache: Path | None = None,
    progress: Progress | None = None,
    checks: bool = True,
) -> Comparison:
    """Score the candidates. `checks` also looks for leaks, extreme values and useful options."""
    check_jobs(jobs)
    names = chosen_candidates(options.candidates, options.metric)
    experiment = Experiment(dataset, options)
    evaluation = cached(
        cache if isinstance(options.model, str) else None,
        dataset_key(dataset, replace(options, metric="rmse"), "scores", names),
        lambda: evaluate(experiment, names, jobs, progress),
    )
    result = Comparison(dataset, options, experiment.splits, evaluation, jobs=jobs)
    return _checked(result, experiment, cache, progress) if checks else result


def _checked(
    result: Comparison, experiment: Experiment, cache: Path | None, progress: Progress | None
) -> Comparison:
    dataset, options = result.dataset, result.options
    warnings = leak_warnings(dataset, experiment.columns, experiment.splits.kind == "order")
    notes = advice(dataset, experiment.columns, options)
    if experiment.splits.kind == "distinct":
        notes.append("Identical rows stay on one side of each split: this model could recall them.")
    for name, candidate in result.candidates.items():
        if name.endswith(SMEARING) and (candidate.total_ratio or 0) > OVERSHOOT:
            notes.append(
                f"{name} overshoots the total by {(candidate.total_ratio or 0) - 1:.0%}: a few "
                "large residuals, or uneven ones, inflate its correction."
            )
            break
    if extremes := extreme_rows(dataset, experiment.columns):
        decisive, effect = _effect_of(np.concatenate([*extremes.values()]), result, cache, progress)
        (warnings if decisive else notes).append(f"{describe_extremes(dataset, extremes)} {effect}")
    return replace(result, warnings=tuple(warnings), advice=tuple(notes))


def for_each_metric(
    dataset: Dataset,
    options: Options,
    *,
    jobs: int | None = None,
    cache: Path | None = None,
    checks: bool = True,
) -> dict[str, Comparison]:
    """The comparison under RMSE and under MAE, from one set of fits."""
    full = run_comparison(
        dataset, replace(options, metric="mae"), jobs=jobs, cache=cache, checks=False
    )
    results = {}
    for metric in METRICS:
        names = chosen_candidates(options.candidates, metric)
        evaluation = replace(
            full.evaluation,
            scores={name: s for name, s in full.evaluation.scores.items() if name in names},
            skipped={name: why for name, why in full.skipped.items() if name in names},
        )
        results[metric] = replace(
            full, options=replace(options, metric=metric), evaluation=evaluation
        )
    if checks:
        experiment = Experiment(dataset, options)
        return {metric: _checked(r, experiment, cache, None) for metric, r in results.items()}
    return results


def dataset_key(dataset: Dataset, *more: Any) -> Iterator[Any]:
    """Everything that a result computed from this table depends on, for the cache."""
    yield code_fingerprint(COMPUTING)
    yield from (dataset.target, dataset.readers, dataset.pool_rare, dataset.splitter, *more)
    for name, column in dataset.frame.items():
        yield name
        if isinstance(column.dtype, pd.CategoricalDtype):
            yield list(column.cat.categories)
            column = column.cat.codes
        yield np.ascontiguousarray(column.to_numpy()).data


def _effect_of(
    rows: np.ndarray, result: Comparison, cache: Path | None, progress: Progress | None
) -> tuple[bool, str]:
    """Whether the verdict falls without these rows, and a sentence that says so."""
    rest = result.dataset.take(np.setdiff1d(np.arange(result.dataset.rows), rows))
    without = f"Without {counted(result.dataset.rows - rest.rows, 'such row')}"
    unknown = False, "Check that they are real."
    if rest.rows < MIN_ROWS or rest.y.min() == rest.y.max():
        return unknown
    try:
        other = run_comparison(
            rest, result.options, jobs=result.jobs, cache=cache, progress=progress, checks=False
        )
    except InputError:
        return unknown
    change = _changed_verdict(result, other)
    if change is None:
        return (
            False,
            f"{without}, the verdict by {result.metric.upper()} is much the same. Check that "
            "they are real.",
        )
    return (
        True,
        f"They decide the verdict by {result.metric.upper()}. {without}, {change}. Check that "
        "they are real.",
    )


def _changed_verdict(result: Comparison, other: Comparison) -> str | None:
    before, after = result.recommended, other.recommended
    if before not in other.candidates:
        return None
    was, now = result.gain(before), other.gain(before)
    if before != after:
        lead = other.gain(after, over=before)
        overtaken = lead.verdict == "better" and (lead.percent or 0) >= 2 * MARGIN
        if overtaken or "raw" in (before, after):
            return f"the recommendation is {after}, not {before}"
    smaller, larger = sorted([was.percent or 0, now.percent or 0])
    if smaller < larger / 2 and larger - smaller > 2 * MARGIN:
        return (
            f"the gain of {before} is {signed(now.percent or 0)}%, not {signed(was.percent or 0)}%"
        )
    if other.beats_constant and not result.beats_constant:
        return "the inputs do predict the target"
    return None
