"""A fitted model's `predict`, against a scikit-learn pipeline."""

import warnings
from collections.abc import Iterator
from functools import partial

from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PowerTransformer

from analysis import compare
from benchmarks import tables
from benchmarks.timing import Row, medians

CASES = [
    ("Predicting one row of 500 columns, 100 times", 2000, 500, 1, "log", 3),
    (
        "Predicting 500,000 rows with `box-cox+smearing` from 150",
        150,
        9,
        500_000,
        "box-cox+smearing",
        5,
    ),
]


def measure() -> Iterator[Row]:
    for work, known, inputs, rows, name, target in CASES:
        frame, new = (
            tables.numeric(known, inputs),
            tables.numeric(rows, inputs, 1).drop(columns="y"),
        )
        theirs = TransformedTargetRegressor(
            LinearRegression(), transformer=PowerTransformer("box-cox")
        )
        theirs = make_pipeline(SimpleImputer(strategy="median"), theirs).fit(
            frame[list(new)], frame["y"]
        )

        def repeat(model: object, new: object = new, times: int = 100 if rows == 1 else 1) -> None:
            for _ in range(times):
                model.predict(new)

        with warnings.catch_warnings(action="ignore"):
            ours = compare(frame, "y", candidates=[name], splits=2).fit(name)
            times = medians([partial(repeat, ours), partial(repeat, theirs)], 5)
        yield Row(work, *times, target)
