"""The functions that the package exports."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.checks import all_findings
from analysis.checks.evidence import Evidence
from analysis.clean.dataset import Dataset
from analysis.clean.loading import Data, load_raw, load_with_options
from analysis.comparison import Comparison
from analysis.errors import InputError, VerdictWarning
from analysis.evaluation.cache import cache_folder
from analysis.evaluation.engine import Progress
from analysis.evaluation.experiment import Experiment
from analysis.options import as_keyword


def compare(
    data: Data,
    target: str | None = None,
    *,
    transforms: Mapping[str, Any] | None = None,
    models: Mapping[str, Any] | None = None,
    baseline: str | None = None,
    focus: str | None = None,
    spec: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Score every way of treating the target on held-out rows, and recommend one.

    `data` is a DataFrame, an Arrow table, or the path of a table or spec. `options` are those of
    `skewlab compare --help`, with underscores; None takes the spec's value or the default.
    `transforms` names scikit-learn transformers of the target to try as well, and `models`
    names regressors to score on the same splits. `baseline` and `focus` are the pair that figures
    set side by side. `spec` holds keys of a dataset spec.
    `progress(done, total)` is called after each split. Bad input raises `InputError`.

    >>> from analysis import compare, example_table
    >>> result = compare(example_table(), target="rent", candidates=["log", "sqrt"])
    >>> result.recommended, result.gain("log").verdict
    ('log', 'better')
    >>> result.fit().predict(example_table().head(2)).round()
    array([ 923., 1179.])
    """
    experiment = replace(
        planned(data, target, spec, jobs, options),
        transforms=transforms or {},
        models=models or {},
        baseline=baseline,
        focus=focus,
    )
    return compared(experiment, progress)


def planned(
    data: Data, target: str | None, spec: Any, jobs: int | None, options: Mapping[str, Any]
) -> Experiment:
    """The table, read and cleaned, with nothing fitted yet."""
    if jobs is not None and (not isinstance(jobs, Integral) or jobs == 0):
        raise InputError(f"jobs must be a whole number, or -1 for all cores, not {jobs}.")
    return Experiment(*load_with_options(data, target, spec, **options), jobs, cache_folder())


def compared(experiment: Experiment, progress: Progress | None) -> Comparison:
    result = Comparison(experiment, progress)
    result.findings = all_findings(Evidence(experiment, result.ranking, progress))
    for finding in result.findings:
        if finding.severity == "warning":
            warnings.warn(finding.sentence(as_keyword), VerdictWarning, stacklevel=3)
    return result


def load(
    data: Data, target: str | None = None, *, spec: Mapping[str, Any] | None = None, **options: Any
) -> Dataset:
    """The clean table that `compare` would use, with nothing fitted.

    `spec` and `options` are as in `compare`. The result has a `frame`, `inputs` and `notes`.

    >>> from analysis import example_table, load
    >>> load(example_table(), "rent", drop="age").inputs
    ['area', 'district']
    """
    return load_with_options(data, target, spec, **options)[0]


def read_table(
    path: str | os.PathLike[str], target: str | None = None, **options: Any
) -> pd.DataFrame:
    """A file's cells under their column names, ready for a fitted model to read.

    `options` are `encoding`, `sheet` and `header`. `target` helps to find the header.

    >>> from analysis import example_table, read_table
    >>> example_table().to_csv("rents.csv", sep=";", index=False)
    >>> list(read_table("rents.csv").columns)
    ['area', 'age', 'district', 'rent']
    """
    return load_raw(path, target, **options)[0].frame


def write_report(
    result: Comparison,
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    author: str | None = None,
    unit: str | None = None,
) -> Path:
    """Write one self-contained `.html` or `.pdf` file. An existing file survives any failure.

    `unit` is the target's, such as "$" or "claims".

    >>> from analysis import compare, example_table, write_report
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> write_report(result, "rents.html", title="What sets a rent", unit="€").name
    'rents.html'
    """
    from analysis.report.sections.document import save_report

    return save_report(result.in_unit(unit) if unit else result, Path(path), title, author)
