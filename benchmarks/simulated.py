"""Simulated tables whose truth is known, and how the verdicts and intervals do on them.

Run with `python -m benchmarks.simulated`.
"""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis import compare

Draw = Callable[[np.ndarray, np.random.Generator], np.ndarray]
# The target, given a score that the inputs add up to.
TARGETS: dict[str, Draw] = {
    "lognormal": lambda s, random: np.exp(10 + 0.6 * s + random.normal(0, 0.5, len(s))),
    "zero-heavy": lambda s, random: (
        (random.random(len(s)) < 1 / (1 + np.exp(0.7 - 0.8 * s)))
        * random.lognormal(6 + 0.4 * s, 0.8)
    ),
    "fanning": lambda s, random: (50 + 12 * s) * (1 + random.normal(0, 0.25, len(s))),
    "even": lambda s, random: 20 + 3.7 * s + random.normal(0, 2, len(s)),
}


def table(kind: str, rows: int, seed: int) -> pd.DataFrame:
    """Under "even", least squares on the raw target and plain inputs is the true model."""
    random = np.random.default_rng([rows, seed])
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    frame["d"] = random.lognormal(0, 0.6, rows)
    score = frame.to_numpy() @ [0.75, 0.5, 0.25, 0.4] - 0.5
    return frame.assign(y=TARGETS[kind](score, random))


def coverage(kind: str, rows: int, seed: int) -> np.ndarray:
    """Of the pick's 90% intervals on fresh rows: overall, then by third of the prediction."""
    with warnings.catch_warnings(action="ignore"):
        model, new = compare(table(kind, rows, seed), "y", jobs=1).fit(), table(kind, 6000, 999)
        covered = new.y.between(*model.predict_interval(new).T).to_numpy()
        thirds = np.array_split(np.argsort(model.predict(new)), 3)
    return np.array([covered.mean(), *(covered[rows].mean() for rows in thirds)])


def false_alarms(rows: int, seed: int) -> tuple[bool, bool]:
    """Whether the verdict, and whether any row of the table, calls something better than raw."""
    with warnings.catch_warnings(action="ignore"):
        result = compare(table("even", rows, seed), "y", jobs=1)
    any_row = any(result.gain(name).verdict == "better" for name in result.candidates)
    return result.recommended_gain.verdict == "better", any_row


def optimism(kind: str, rows: int, seed: int) -> tuple[float, float]:
    """The points by which the pick's measured and quoted gains exceed its gain on fresh rows."""
    with warnings.catch_warnings(action="ignore"):
        result, new = compare(table(kind, rows, seed), "y", jobs=1), table(kind, 6000, 999)
        pick, raw = (np.linalg.norm(new.y - result.fit(n).predict(new)) for n in (None, "raw"))
    true = 100 * (1 - pick / raw)
    gains = result.gain(result.recommended), result.recommended_gain
    return (gains[0].percent or 0) - true, (gains[1].percent or 0) - true


def _means(measure: Callable[..., object], tables: int, *arguments: object) -> np.ndarray:
    return np.mean(Parallel(-1)(delayed(measure)(*arguments, seed) for seed in range(tables)), 0)


if __name__ == "__main__":
    for rows in (30, 100, 300, 3000):
        print(f"False alarms in %, {rows} rows:", 100 * _means(false_alarms, 200, rows))
    for kind in TARGETS:
        for rows in (300, 2000):
            print(
                f"Coverage in %, {kind}, {rows} rows:",
                _means(coverage, 20, kind, rows).round(3) * 100,
            )
        print(f"Optimism, {kind}, 200 rows:", _means(optimism, 60, kind, 200).round(2))
