"""A candidate as a scikit-learn pipeline that takes rows as they were saved."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from analysis.data.columns import ColumnReader
from analysis.data.header import find_column
from analysis.data.notes import cell_findings
from analysis.data.novelty import Seen
from analysis.data.reading import as_frame, plain_columns
from analysis.errors import InputError, InputWarning, NotApplicableError
from analysis.evaluation.run import Run
from analysis.findings import finding
from analysis.models.encoding import Columns, Encoder
from analysis.models.learners import LINEAR
from analysis.models.regressor import TargetRegressor
from analysis.reporting.notes import note
from analysis.text import quoted


def clean_columns(
    table: Any, readers: tuple[ColumnReader, ...], seen: Mapping[str, Seen] | None = None
) -> pd.DataFrame:
    """The readers' columns of a raw table. With `seen`, what is new in them gives a warning."""
    frame, columns = plain_columns(as_frame(table), (reader.name for reader in readers)), {}
    if frame.empty:
        raise InputError("The table has no rows.")
    for reader in readers:
        cells, past = frame[find_column(reader.name, frame, "an input")], seen and seen[reader.name]
        reading = reader.read(cells, past.levels if past else None)
        values = pd.Series(reading.values, frame.index, name=reader.name)
        unread = frame.index[:0] if reading.unreadable is None else reading.unreadable.index
        found = [f for f in cell_findings(reader, reading, frame.index) if f.code == "unreadable"]
        if past:
            found += past.departures(values.drop(unread), cells)
            if reader.kind == "ordinal" and len(unread):
                found[0] = finding("new-level", reader.name, rows=unread, cells=cells[unread])
                values[unread] = past.mean
        for one in found:
            warnings.warn(note(one), InputWarning, stacklevel=2)
        columns[reader.name] = values
    return pd.DataFrame(columns)


class TableEncoder(TransformerMixin, BaseEstimator):
    """Reads a raw DataFrame as the comparison did, and encodes it as numbers."""

    def __init__(self, readers: tuple[ColumnReader, ...], encoder: Encoder) -> None:
        self.readers = readers
        self.encoder = encoder

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> np.ndarray:
        return self.fit_clean(clean_columns(X, self.readers))

    def fit_clean(self, clean: pd.DataFrame) -> np.ndarray:
        """`fit_transform` for columns that have been read already."""
        self.feature_names_in_, self.n_features_in_ = (
            np.array(clean.columns, object),
            clean.shape[1],
        )
        self.seen_ = {name: Seen.of(column) for name, column in clean.items()}
        self.encoder_ = replace(self.encoder)
        return self._for_model(self.encoder_.fit_transform(Columns(clean), keep=True))

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        clean = clean_columns(X, self.readers, self.seen_)
        return self._for_model(self.encoder_.transform(Columns(clean)))

    def _for_model(self, encoded: Any) -> Any:
        return encoded if self.encoder.by_name else np.asarray(encoded)


class TablePipeline(Pipeline):
    """A `TableEncoder` and a `TargetRegressor`, with prediction intervals.

    `group` or `order_by` reads the column that shapes the inner folds.
    """

    def __init__(
        self,
        steps: list[tuple[str, Any]],
        *,
        group: ColumnReader | None = None,
        order_by: ColumnReader | None = None,
        transform_input: Any = None,
        memory: Any = None,
        verbose: bool = False,
    ) -> None:
        super().__init__(steps, transform_input=transform_input, memory=memory, verbose=verbose)
        self.group = group
        self.order_by = order_by

    def fit(self, X: pd.DataFrame, y: Any = None, **params: Any) -> Self:
        """Fit again, on these rows as they were saved."""
        if reader := self.group or self.order_by:
            column = clean_columns(X, (reader,))[reader.name]
            if column.hasnans:
                raise InputError(f"{quoted(reader.name)} orders or groups the rows, but has gaps.")
            key = "groups" if self.group else "times"
            params[f"{self.steps[-1][0]}__{key}"] = column.cat.codes if self.group else column
        return super().fit(X, y, **params)

    def predict_interval(self, X: pd.DataFrame, level: float = 0.9) -> np.ndarray:
        """Lower and upper bounds, in two columns, that hold `level` of new targets."""
        for _, step in self.steps[:-1]:
            X = step.transform(X)
        return self.steps[-1][1].predict_interval(X, level)


def fitted_pipeline(run: Run, name: str, skipped: Mapping[str, str]) -> TablePipeline:
    """The candidate, fitted on all rows of a comparison's table."""
    if name in skipped:
        raise NotApplicableError(f"'{name}' does not apply: {skipped[name]}.")
    dataset, options, experiment = run.dataset, run.options, run.experiment
    model = LINEAR.name if experiment.recipe.learner is LINEAR else options.model
    encoder, sample = TableEncoder(dataset.readers, experiment.encoder), experiment.sample
    regressor = TargetRegressor(
        model, method=name, clip=options.clip, intervals=True, random_state=options.seed
    )
    regressor.transforms = dict(run.transforms) or None
    inputs = encoder.fit_clean(dataset.frame[dataset.inputs])
    regressor.fit(inputs, dataset.frame[dataset.target], groups=sample.groups, times=sample.times)
    return TablePipeline(
        [("inputs", encoder), ("model", regressor)],
        group=None if sample.groups is None else dataset.splitter,
        order_by=None if sample.times is None else dataset.splitter,
    )
