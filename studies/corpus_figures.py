"""The charts about the corpus, with the book's headline figure.

Each dot carries the address of its dataset's entry, which `theme/live.js` brings to life.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from analysis import figures
from analysis.text import change, fixed
from studies.corpus import SKEWED, SMALL, WITH_A_LOG, Corpus
from studies.corpus_names import BOOSTING, CURVES, LINES, LOGGED, REMEDIES, SKEWNESS_RULE, ZEROS
from studies.policies import PICK

BLUE, ORANGE, GREY, INK = figures.colour("log1p"), "#d55e00", "#9aa5af", "#1f2933"
TITLES = {"mae": "For typical cases (MAE)", "rmse": "For averages and totals (RMSE)"}
# A larger loss is drawn at this one, as an arrowhead.
FLOOR = -300


@figures.drawing
def headline(corpus: Corpus) -> Any:
    models = (LINES, LOGGED, CURVES, BOOSTING)
    figure, both = figures.panels(1, 2, 2.9, sharex=True, sharey=True)
    for axes, (metric, title) in zip(both, TITLES.items(), strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8)
        for row, model in enumerate(models):
            gains = corpus.gains(model, metric, kinds=SKEWED)
            _dots(axes, corpus, gains, _scattered(row, gains), _inks(gains), arrow="<")
            middle = corpus.gains(model, metric).median()
            axes.vlines(middle, row - 0.36, row + 0.36, color=INK, linewidth=2)
        _gain_axis(axes, "x")
        axes.set(title=title, xlabel="Error saved by the log (%)")
        figures.name_rows(axes, models)
    return figure


@figures.drawing
def remedies(corpus: Corpus) -> Any:
    """Under curves, on skewed targets with no zeros."""
    shown = ("log", "smeared", "gamma", "poisson", "root")
    figure, axes = figures.panels(1, 1, 2.6)
    axes.axvline(0, color=GREY, linewidth=0.8)
    for row, remedy in enumerate(shown):
        gains = corpus.gains(CURVES, "rmse", remedy)
        _dots(axes, corpus, gains, _scattered(row, gains), _inks(gains), arrow="<")
        axes.vlines(gains.median(), row - 0.36, row + 0.36, color=INK, linewidth=2)
    _gain_axis(axes, "x")
    axes.set(xlabel="RMSE saved (%)", xlim=(-40, 130))
    figures.name_rows(axes, [REMEDIES[name].replace("Square root", "Root") for name in shown])
    return figure


@figures.drawing
def lost_total(corpus: Corpus) -> Any:
    figure, both = figures.panels(1, 2, 2.6, sharex=True, sharey=True)
    for axes, remedy, title in zip(both, ("log", "poisson"), ("log1p", "Poisson"), strict=True):
        totals = corpus.gains(CURVES, "total", remedy, ZEROS)
        shares = 100 * corpus.datasets["zero_share"][totals.index]
        axes.axhline(100, color=GREY, linewidth=0.8)
        _dots(axes, corpus, shares, totals, pd.Series(BLUE, totals.index), with_rings=False)
        axes.set(title=title, xlabel="Targets that are zero (%)", ylim=(0, 120))
    both[0].set_ylabel("Predicted total (% of actual)")
    return figure


@figures.drawing
def by_skewness(corpus: Corpus) -> Any:
    figure, both = figures.panels(1, 2, 2.9, sharex=True, sharey=True)
    for axes, (metric, title) in zip(both, TITLES.items(), strict=True):
        gains = corpus.gains(CURVES, metric, kinds=WITH_A_LOG)
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.axvline(SKEWNESS_RULE, color=GREY, linewidth=0.8, linestyle=":")
        skews = corpus.datasets["skewness"][gains.index]
        _dots(axes, corpus, skews, gains, _inks(gains), arrow="v")
        axes.set_xscale("asinh", linear_width=1.5)
        _ticks(axes.xaxis, [-1, 0, 1, 2, 5, 10, 20], lambda tick: fixed(tick, 0))
        _gain_axis(axes, "y")
        axes.set(title=title, xlabel="Skewness of the target")
    both[0].set_ylabel("Error saved by the log (%)")
    return figure


@figures.drawing
def regret_by_rows(corpus: Corpus) -> Any:
    figure, both = figures.panels(1, 2, 2.8, sharex=True, sharey=True)
    for axes, (metric, title) in zip(both, TITLES.items(), strict=True):
        regrets, classes = corpus.regrets(metric)[PICK], corpus.regret_by_size(metric)
        axes.axhline(0, color=GREY, linewidth=0.8)
        rows = corpus.datasets["rows"][regrets.index]
        _dots(axes, corpus, rows, regrets, pd.Series(GREY, regrets.index))
        axes.plot(classes["rows"], classes["mean"], "s-", color=BLUE, ms=4, label="Mean")
        axes.plot(classes["rows"], classes["median"], "D--", color=INK, ms=3.5, label="Median")
        axes.set_xscale("log")
        axes.set_yscale("symlog", linthresh=5, linscale=1)
        _ticks(axes.xaxis, [50, 150, 500, 2000], "{:,.0f}".format)
        _ticks(axes.yaxis, [-5, 0, 2, 5, 10, 30], lambda tick: fixed(tick, 0))
        axes.set(title=title, xlabel="Rows")
    both[0].set_ylabel("Regret of the pick (%)")
    both[0].legend(loc="lower left", ncols=2)
    return figure


def _scattered(row: int, gains: pd.Series) -> pd.Series:
    return row + pd.Series(np.random.default_rng(0).uniform(-0.27, 0.27, len(gains)), gains.index)


def _inks(gains: pd.Series) -> pd.Series:
    return pd.Series(np.select([gains > SMALL, gains < -SMALL], [BLUE, ORANGE], GREY), gains.index)


def _dots(
    axes: Axes,
    corpus: Corpus,
    x: pd.Series,
    y: pd.Series,
    inks: pd.Series,
    arrow: str = "o",
    with_rings: bool = True,
) -> None:
    """A target with zeros is a ring. `arrow` marks one that lies beyond the floor."""
    has_zeros = (corpus.datasets["zero_share"][x.index] > 0) & with_rings
    is_beyond = (x < FLOOR) | (y < FLOOR)
    for (is_ring, is_arrow), own in inks.groupby([has_zeros, is_beyond]):
        dots = axes.scatter(
            x[own.index].clip(FLOOR),
            y[own.index].clip(FLOOR),
            14,
            marker=arrow if is_arrow else "o",
            facecolors="white" if is_ring else list(own),
            edgecolors=list(own),
            linewidths=0.8 if is_ring else 0,
            alpha=0.8,
        )
        dots.set_urls([f"atlas.html#{name}" for name in own.index])
        if is_ring:
            dots.set_gid(f"zeros-{axes.figure.axes.index(axes)}-{len(axes.collections)}")


def _gain_axis(axes: Axes, side: str) -> None:
    getattr(axes, f"set_{side}scale")("symlog", linthresh=10, linscale=0.8)
    getattr(axes, f"set_{side}lim")(1.25 * FLOOR, 130)
    _ticks(getattr(axes, f"{side}axis"), [-100, -10, 0, 10, 100], lambda tick: change(tick, 0))


def _ticks(axis: Axis, ticks: Sequence[float], write: Callable[[float], str]) -> None:
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FuncFormatter(lambda tick, _: write(tick)))
    axis.set_minor_locator(NullLocator())
