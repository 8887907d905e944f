"""Inputs that give the target away.

Suspects are found on evenly spaced rows, which is quick, and confirmed on all rows.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from analysis.data.dataset import Dataset
from analysis.data.screening import is_named_as_time
from analysis.models.encoding import Columns
from analysis.models.least_squares import LeastSquares
from analysis.text import names

SCREENED_ROWS = 500
# Unexplained variance this small is rounding, not noise.
EXACT = 1e-5
SAME_ORDER = 0.999
Finder = Callable[[Columns, np.ndarray, np.ndarray], list[str]]


def leak_warnings(dataset: Dataset, columns: Columns, ordered: bool) -> list[str]:
    # Under --order-by, time may well run in step with the target.
    exempt = dataset.splitter.name if ordered and dataset.splitter else None
    step = max(1, dataset.rows // max(SCREENED_ROWS, 5 * len(dataset.inputs)))
    finders: list[tuple[Finder, str]] = [
        (_sum_of, "is an exact linear combination of"),
        (_product_of, "is an exact product or ratio of"),
        (_same_order, "rises or falls exactly in step with"),
        (_bands_of, "is cut into bands by"),
    ]
    # A steadily growing target keeps step with time, which leaks nothing.
    clocks = {r.name for r in dataset.readers if r.kind == "date" or is_named_as_time(r.name)}
    relations, known = [], {exempt}
    for find, relation in finders:
        skip = known | clocks if find is _same_order else known
        if set(find(columns, dataset.y, np.arange(0, dataset.rows, step))) <= skip:
            continue
        if found := [n for n in find(columns, dataset.y, np.arange(dataset.rows)) if n not in skip]:
            relations.append(f"{relation} {names(found, 8)}")
            known.update(found)
    if not relations:
        return []
    return [
        f"Likely leak: the target {', and '.join(relations)}. Scores that rest on an input that is "
        "unknown at the time of predicting mean nothing: leave such inputs out with --drop."
    ]


def _ranks(values: np.ndarray) -> np.ndarray:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[inverse]


def _same_order(columns: Columns, y: np.ndarray, rows: np.ndarray) -> list[str]:
    found, target = [], y[rows]
    ranks = _ranks(target)
    for name, column in columns.numbers.items():
        values = column[rows]
        present = ~np.isnan(values)
        if present.sum() < max(20, len(rows) / 2):
            continue
        first = _ranks(values[present])
        second = ranks if present.all() else _ranks(target[present])
        first, second = first - first.mean(), second - second.mean()
        if (first @ second) ** 2 > SAME_ORDER**2 * (first @ first) * (second @ second):
            found.append(name)
    return found


def _sum_of(columns: Columns, y: np.ndarray, rows: np.ndarray) -> list[str]:
    return _exact_terms({name: values[rows] for name, values in columns.numbers.items()}, y[rows])


def _product_of(columns: Columns, y: np.ndarray, rows: np.ndarray) -> list[str]:
    rows = rows[y[rows] > 0]
    taken = ((name, values[rows]) for name, values in columns.numbers.items())
    logs = {name: np.log(values) for name, values in taken if not (values <= 0).any()}
    return _exact_terms(logs, np.log(y[rows]))


def _exact_terms(inputs: dict[str, np.ndarray], y: np.ndarray) -> list[str]:
    """The inputs that an exact linear fit needs, or none if there is no such fit."""
    inputs = {
        name: values for name, values in inputs.items() if np.isnan(values).sum() < len(y) / 10
    }
    if not inputs:
        return []
    design = np.array(list(inputs.values()))
    complete = ~np.isnan(design).any(axis=0)
    design, y = design[:, complete], y[complete]
    if len(y) < len(inputs) + 10 or y.min() == y.max():
        return []
    spreads = design.std(axis=1)
    linear = LeastSquares(design.T, overwrite=True)
    solution = linear.solve(y)
    # The median guards against one huge row, which any input that shares it would "explain".
    residuals = y - linear.fitted(solution)
    typical = np.median(np.abs(y - np.median(y))) or y.std()
    if residuals.var() > EXACT * min(y.var(), 10 * typical**2):
        return []
    effects = np.abs(linear.predictor([solution]).coefficients[0]) * spreads
    return [name for name, effect in zip(inputs, effects, strict=True) if effect > 0.005 * y.std()]


def _bands_of(columns: Columns, y: np.ndarray, rows: np.ndarray) -> list[str]:
    found, order = [], rows[np.argsort(y[rows])]
    for name, codes in columns.pattern_codes.items():
        ordered = codes[columns.patterns[order]]
        changes = np.flatnonzero(ordered[1:] != ordered[:-1])
        levels = np.count_nonzero(np.bincount(ordered))
        if len(changes) + 1 == levels and 3 <= levels <= len(rows) / 5:
            # Bands touch each other. Mice, cats and dogs are apart without any leak.
            bands = np.split(y[order], changes + 1)
            gaps = [(b[0] - a[-1]) * 4 <= min(np.ptp(a), np.ptp(b)) for a, b in pairwise(bands)]
            found += [name] if np.mean(gaps) >= 0.5 else []
    return found
