"""A few values that hold most of a column's variance, and whether they decide the verdict."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from analysis.data.limits import MIN_ROWS
from analysis.errors import InputError
from analysis.evaluation.engine import Progress
from analysis.evaluation.ranking import Ranking
from analysis.evaluation.run import Run
from analysis.evaluation.verdicts import MARGIN
from analysis.findings import Finding, finding
from analysis.models.candidates import BASELINE

# A value is extreme when it lies this many times the 5–95% range beyond that range.
EXTREME_RANGES = 5
# More than this are the tail of the distribution, not single values.
MAX_EXTREMES = 25


def extreme_values(run: Run, ranking: Ranking, progress: Progress | None) -> Iterator[Finding]:
    dataset, frame = run.dataset, run.dataset.frame
    columns = {dataset.target: dataset.y, **run.experiment.sample.inputs.numbers}
    found = {name: rows for name, values in columns.items() if len(rows := _extremes(values))}
    if not found:
        return
    rows = np.unique(np.concatenate([*found.values()]))
    rest, effect = dataset.take(np.setdiff1d(np.arange(dataset.rows), rows)), None
    if rest.rows >= MIN_ROWS and np.ptp(rest.y) > 0:
        with suppress(InputError):
            effect = _change(ranking, replace(run, dataset=rest).ranking(progress))
    yield finding(
        "extremes",
        *found,
        rows=frame.index[rows],
        severity="warning" if effect else "advice",
        farthest=[(len(r), columns[name][r[0]], frame.index[r[0]]) for name, r in found.items()],
        metric=ranking.metric.label,
        effect=effect,
    )


def _extremes(values: np.ndarray) -> np.ndarray:
    """Their positions, farthest first."""
    sample = values[:: max(1, len(values) // 2000)]
    sample = np.sort(sample[~np.isnan(sample)])
    if len(sample):
        tail = max(1, len(sample) // 20)
        low, high = sample[min(tail, len(sample) - 1)], sample[-min(tail + 1, len(sample))]
        reach = EXTREME_RANGES * (high - low)
        rows = np.flatnonzero((values > high + reach) | (values < low - reach))
        if reach > 0 and 0 < len(rows) <= np.clip(len(values) // 40, 3, MAX_EXTREMES):
            squares = (values - sample[len(sample) // 2]) ** 2
            if squares[rows].sum() > np.nansum(squares) / 2:
                return rows[np.argsort(-squares[rows])]
    return np.empty(0, int)


def _change(full: Ranking, rest: Ranking) -> tuple[Any, ...]:
    """What becomes of the verdict without the rows: a code and its details, or nothing."""
    before, after = full.recommended, rest.recommended
    if before not in rest.candidates:
        return ()
    if before != after:
        lead = rest.gain(after, over=before)
        overtaken = lead.verdict == "better" and (lead.percent or 0) >= 2 * MARGIN
        if overtaken or BASELINE in (before, after):
            return "pick", before, after
    was, now = (ranking.gain(before).percent or 0 for ranking in (full, rest))
    if min(was, now) < max(was, now) / 2 and abs(was - now) > 2 * MARGIN:
        return "gain", before, was, now
    return ("signal",) if rest.beats_constant and not full.beats_constant else ()
