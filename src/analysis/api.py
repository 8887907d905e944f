"""The functions that the package exports."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.data.loading import Data, load, load_raw
from analysis.evaluation import comparison
from analysis.evaluation.cache import cache_folder
from analysis.evaluation.engine import Progress
from analysis.evaluation.running import run_comparison
from analysis.options import Options


class Comparison(comparison.Comparison):
    """The result of `compare`. It prints as in the terminal, and is a table in a notebook."""

    def __str__(self) -> str:
        from analysis.reporting.formats.terminal import to_terminal
        from analysis.reporting.verdict import verdict_blocks

        return to_terminal(verdict_blocks(self))

    def _repr_html_(self) -> str:
        from analysis.reporting.formats.html import to_html_fragment
        from analysis.reporting.verdict import verdict_blocks

        return to_html_fragment(verdict_blocks(self))


def compare(
    data: Data,
    target: str | None = None,
    *,
    metric: str | None = None,
    candidates: Sequence[str] | None = None,
    model: Any = None,
    scaler: str | None = None,
    drop: Sequence[str] | None = None,
    categorical: Sequence[str] | None = None,
    group: str | None = None,
    order_by: str | None = None,
    drop_duplicates: bool | None = None,
    clip: str | None = None,
    splits: int | None = None,
    seed: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    date_format: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Score every way of treating the target on held-out rows, and recommend one.

    `data` is a DataFrame, or the path of a table or a dataset spec. The keywords are the command
    line's options; None takes the spec's value or the default. `progress(done, total)` is called
    after each split. Bad input raises `InputError`, which is a `ValueError`.
    """
    given = locals()
    keywords = {option.name: given[option.name] for option in fields(Options)}
    dataset, options = load(data, target, **keywords)
    result = run_comparison(dataset, options, jobs=jobs, cache=cache_folder(), progress=progress)
    return Comparison(**{part.name: getattr(result, part.name) for part in fields(result)})


def read_table(
    path: str | os.PathLike[str], target: str | None = None, **options: Any
) -> pd.DataFrame:
    """A file's cells under their column names, ready for a fitted model to read.

    `options` are `encoding`, `sheet` and `header`. `target` helps to find the header.
    """
    return load_raw(path, target, **options)[0].frame


def write_report(result: comparison.Comparison, path: str | os.PathLike[str]) -> Path:
    """Write one self-contained `.html` or `.pdf` file. An existing file survives any failure."""
    from analysis.reporting.report import save_report

    return save_report(result, Path(path))
