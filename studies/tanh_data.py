"""The tanh study's two tables, with the inputs and the cleaning that its notebooks give them."""

import warnings
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from analysis import UnavailableError, VerdictWarning, compare, read_table
from studies.log_study import DATA, spec


@dataclass(frozen=True, eq=False)
class Case:
    title: str
    target: str
    unit: str
    frame: pd.DataFrame
    # Each cleaning rule's name and reason, the rows that it removed, and the rows left.
    steps: list[tuple[str, str, int, int]]


def available() -> dict[str, Case]:
    cases = {"california_kaggle": california_kaggle()}
    with suppress(UnavailableError):
        cases["leon"] = leon()
    return cases


def california_kaggle() -> Case:
    frame = _as_read("california_kaggle")
    frame = frame.assign(
        rooms_per_household=frame["total_rooms"] / frame["households"],
        bedrooms_per_room=frame["total_bedrooms"] / frame["total_rooms"],
        people_per_household=frame["population"] / frame["households"],
    )
    return _case("california_kaggle", frame, [])


def leon() -> Case:
    """The listings' addresses are used here and go no further."""
    cells, frame = read_table(DATA / "leon.yml"), _as_read("leon")
    place = cells["ubicacion"].str.extract(r"center=(-?[\d.]+)%2C(-?[\d.]+)").astype(float)
    listing = cells["URl"].str.extract(r"(MLM-?\d+[^#?]*)")[0].fillna(cells["URl"])
    bedrooms = frame["Recámaras"].where(frame["Recámaras"] > 0)
    frame = frame.assign(
        latitude=place[0], longitude=place[1], baths_per_bedroom=frame["Baños"] / bedrooms
    )
    needed = ["Superficie total", "Superficie construida", "Recámaras"]
    rules = [
        ("Keep price ≤ 100,000", "Higher ones are sale prices", lambda f: f["Precio"] <= 100_000),
        ("Drop age ≥ 100", "Years of building, or errors", lambda f: ~(f["Antigüedad"] >= 100)),
        ("Drop built area = 1", "A placeholder", lambda f: f["Superficie construida"] != 1),
        ("Drop repeated listings", "Collected twice", lambda f: ~listing[f.index].duplicated()),
        ("Drop rows lacking an area or bedrooms", "", lambda f: f[needed].notna().all(axis=1)),
    ]
    steps = [("Listings with a price", "", len(cells) - len(frame), len(frame))]
    for rule, reason, keep in rules:
        before, frame = len(frame), frame[keep(frame)]
        steps.append((rule, reason, before - len(frame), len(frame)))
    return _case("leon", frame, steps)


def _as_read(name: str) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=VerdictWarning):
        return compare(DATA / f"{name}.yml", candidates=["raw"], splits=2).dataset.frame


def _case(name: str, frame: pd.DataFrame, steps: list[tuple[str, str, int, int]]) -> Case:
    keys = spec(name)
    return Case(keys["title"], keys["target"], keys["unit"], frame, steps)
