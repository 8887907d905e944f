"""The tanh study's two tables, prepared as its author's notebooks prepare them."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.data.cleaning import Step
from analysis.data.columns import ColumnReader
from analysis.data.dataset import Dataset
from analysis.data.loading import load, load_raw
from analysis.data.preparation import prepare


def california_kaggle(spec_path: Path) -> Dataset:
    dataset, _ = load(spec_path)
    frame = dataset.frame
    return _with_inputs(
        dataset,
        rooms_per_household=frame["total_rooms"] / frame["households"],
        bedrooms_per_room=frame["total_bedrooms"] / frame["total_rooms"],
        people_per_household=frame["population"] / frame["households"],
    )


def leon(spec_path: Path) -> Dataset:
    """The listings' addresses are used here and go no further."""
    table, spec, options = load_raw(spec_path)
    assert spec is not None
    dataset = prepare(table, spec.target, options, spec)
    place = table.frame["ubicacion"].str.extract(r"center=(-?[\d.]+)%2C(-?[\d.]+)").astype(float)
    bedrooms = dataset.frame["Recámaras"]
    dataset = _with_inputs(
        dataset,
        latitude=place[0],
        longitude=place[1],
        baths_per_bedroom=dataset.frame["Baños"] / bedrooms.where(bedrooms > 0),
    )
    listing = table.frame["URl"].str.extract(r"(MLM-?\d+[^#?]*)")[0].fillna(table.frame["URl"])
    needed = ["Superficie total", "Superficie construida", "Recámaras"]
    rules = [
        ("Keep price ≤ 100,000", "Higher ones are sale prices", lambda f: f["Precio"] <= 100_000),
        ("Drop age ≥ 100", "Years of building, or errors", lambda f: ~(f["Antigüedad"] >= 100)),
        ("Drop built area = 1", "A placeholder", lambda f: f["Superficie construida"] != 1),
        ("Drop repeated listings", "Collected twice", lambda f: ~listing[f.index].duplicated()),
        ("Drop rows lacking an area or bedrooms", "", lambda f: f[needed].notna().all(axis=1)),
    ]
    frame, steps = dataset.frame, list(dataset.steps)
    for rule, reason, keep in rules:
        kept = keep(frame)
        frame = frame[kept]
        steps.append(Step(rule, int((~kept).sum()), len(frame), reason))
    return replace(dataset, frame=frame, steps=tuple(steps), findings=())


def _with_inputs(dataset: Dataset, **columns: pd.Series) -> Dataset:
    readers = (*dataset.readers, *(ColumnReader(name, "number") for name in columns))
    return replace(dataset, frame=dataset.frame.assign(**columns), readers=readers)


PREPARED = {"california_kaggle": california_kaggle, "leon": leon}
