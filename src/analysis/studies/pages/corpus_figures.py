"""The corpus chapter's charts, and the book's headline figure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from analysis.figures import style
from analysis.reporting.numbers import change, fixed
from analysis.studies.corpus_study import PICK, SKEWNESS_RULE

_MARKS = {
    "log is better": ("^", style.GOOD, ("better",)),
    "no clear difference": ("o", "#aab3bb", ("equivalent", "inconclusive")),
    "log is worse": ("v", style.BAD, ("worse",)),
}


@dataclass(frozen=True, eq=False)
class Points:
    x: np.ndarray
    gains: np.ndarray
    verdicts: Sequence[str]


@style.drawing
def predictors(rows: Sequence[Mapping[str, Points]]) -> Figure:
    """A row of panels against skewness and, if given, a second against Box-Cox λ."""
    figure, grid = style.panels(len(rows), 2, 1.1 + 2.0 * len(rows), sharey=True, squeeze=False)
    for place, (pair, row) in enumerate(zip(grid, rows, strict=True)):
        for axes, (metric, points) in zip(pair, row.items(), strict=True):
            _scatter(axes, points)
            if place:
                axes.axvline(0, color=style.MUTED, linewidth=0.7, linestyle=":")
                axes.set_xlabel("Box-Cox λ (0 is the log, 1 the raw target)")
                continue
            axes.set_title("RMSE: means and totals" if metric == "rmse" else "MAE: typical cases")
            axes.axvline(SKEWNESS_RULE, color=style.MUTED, linewidth=0.7, linestyle=":")
            axes.set_xscale("asinh", linear_width=1.5)
            _ticks(axes.xaxis, [-1, 0, 1, 2, 5, 10, 20], lambda tick: fixed(tick, 0))
            axes.set_xlabel("Skewness of the target")
        pair[0].set_ylabel("Gain from the log (%)")
    handles = [Line2D([], [], marker=m, color=ink, linestyle="") for m, ink, _ in _MARKS.values()]
    figure.legend(handles, list(_MARKS), ncols=3, loc="outside lower center", handletextpad=0.1)
    return figure


def _scatter(axes: Axes, points: Points) -> None:
    axes.axhline(0, color=style.MUTED, linewidth=0.7)
    for marker, ink, verdicts in _MARKS.values():
        chosen = np.isin(points.verdicts, verdicts)
        axes.plot(
            points.x[chosen],
            points.gains[chosen],
            marker,
            color=ink,
            markersize=5.5,
            markeredgecolor="white",
            markeredgewidth=0.4,
        )
    axes.set_yscale("symlog", linthresh=10, linscale=0.8)
    _ticks(axes.yaxis, [-100, -30, -10, 0, 10, 30], lambda tick: change(tick, 0))


def _ticks(axis: Axis, ticks: Sequence[float], write: Callable[[float], str]) -> None:
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FuncFormatter(lambda tick, _: write(tick)))
    axis.set_minor_locator(NullLocator())


@style.drawing
def regrets(by_metric: Mapping[str, Mapping[str, np.ndarray]]) -> Figure:
    figure, both = style.panels(1, 2, 2.8, sharex=True, sharey=True)
    for axes, (metric, policies) in zip(both, by_metric.items(), strict=True):
        for row, (policy, values) in enumerate(policies.items()):
            ink = style.GOOD if policy == PICK else style.MUTED
            jitter = np.random.default_rng(0).uniform(-0.22, 0.22, len(values))
            axes.plot(
                values, row + jitter, "o", color=ink, alpha=0.4, markersize=3.5, markeredgewidth=0
            )
            axes.vlines(
                values.mean(), row - 0.36, row + 0.36, color=style.INK, linewidth=2, zorder=3
            )
        axes.set_xscale("symlog", linthresh=1, linscale=0.5)
        _ticks(axes.xaxis, [0, 1, 3, 10, 30, 100], lambda tick: fixed(tick, 0))
        axes.set(title=metric.upper(), xlabel="Regret (%)")
        style.name_rows(axes, policies)
    return figure
