"""From a DataFrame, a table's path or a spec's path to a `Dataset`."""

import os
from collections.abc import Mapping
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
Keys: TypeAlias = Mapping[str, Any]


def load(
    data: Data, target: str | None = None, keys: Keys | None = None, **keywords: Any
) -> tuple[Dataset, Options]:
    """The clean table and the options in force. Keywords override a spec's own options."""
    table, spec, options = load_raw(data, target, keys, **keywords)
    dataset = prepare(table, spec.target if spec and target is None else target, options, spec)
    path = None if isinstance(data, pd.DataFrame) else os.fspath(data)
    return replace(dataset, path=path, keys=keys), options


def load_raw(
    data: Data, target: str | None = None, keys: Keys | None = None, **keywords: Any
) -> "tuple[RawTable, Spec | None, Options]":
    """`keys` replace those of a spec's file, or make a spec for a table that has none."""
    if not isinstance(data, pd.DataFrame | str | os.PathLike):
        raise InputError(f"Pass a pandas DataFrame or a file's path, not {type(data).__name__}.")
    path = Path() if isinstance(data, pd.DataFrame) else Path(os.path.expanduser(data))
    spec, options = None, Options.from_keywords(keywords)
    if (is_spec := path.suffix.lower() in SPEC_SUFFIXES) or keys is not None:
        from analysis.data.spec import VERSION, checked_spec, load_spec

        if is_spec:
            spec = load_spec(path, keys)
            path = locate(spec.source, path.parent)
        else:
            given = dict(keys or {})
            least = {"version": VERSION, "title": path.stem} | (
                {"target": target} if target else {}
            )
            source = {"file": path.name} | dict(given.pop("source", {}))
            spec = checked_spec(least | given | {"source": source}, "spec")
        chosen = {name: value for name, value in keywords.items() if value is not None}
        options, target = Options.from_keywords(spec.options | chosen), target or spec.target
    if isinstance(data, pd.DataFrame):
        wanted = [target, options.group, options.order_by, *options.categorical]
        return from_frame(data, wanted), spec, options
    return read_file(path, options, target), spec, options
