"""From a DataFrame, a table's path or a spec's path to a `Dataset`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from analysis.data.dataset import Dataset
from analysis.data.preparation import prepare
from analysis.data.reading import RawTable, from_frame, read_file
from analysis.data.sources import locate
from analysis.errors import InputError
from analysis.options import Options

if TYPE_CHECKING:
    from analysis.data.spec import Spec

SPEC_SUFFIXES = {".yml", ".yaml"}
Data: TypeAlias = pd.DataFrame | str | os.PathLike[str]


def load(data: Data, target: str | None = None, **keywords: Any) -> tuple[Dataset, Options]:
    """The clean table and the options in force. Keywords override a spec's own options."""
    table, spec, options = load_raw(data, target, **keywords)
    dataset = prepare(table, spec.target if spec and target is None else target, options, spec)
    path = None if isinstance(data, pd.DataFrame) else os.fspath(data)
    return replace(dataset, path=path), options


def load_raw(
    data: Data, target: str | None = None, **keywords: Any
) -> "tuple[RawTable, Spec | None, Options]":
    options = Options.from_keywords(keywords)
    if isinstance(data, pd.DataFrame):
        return (
            from_frame(data, [target, options.group, options.order_by, *options.categorical]),
            None,
            options,
        )
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"Pass a pandas DataFrame or a file's path, not {type(data).__name__}.")
    path = Path(os.path.expanduser(data))
    if path.suffix.lower() not in SPEC_SUFFIXES:
        return read_file(path, options, target), None, options

    from analysis.data.spec import load_spec

    spec = load_spec(path)
    given = {name: value for name, value in keywords.items() if value is not None}
    options = Options.from_keywords(spec.options | given)
    table = read_file(locate(spec.source, path.parent), options, target or spec.target)
    return table, spec, options
