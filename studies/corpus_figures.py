"""The charts about the corpus, with the book's headline figure."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from analysis import figures
from analysis.text import change, fixed
from studies.corpus import SMALL, Corpus
from studies.corpus_study import CURVES, LINES, MODELS, PICK, SKEWNESS_RULE

BLUE, ORANGE, GREY, INK = figures.colour("log1p"), "#d55e00", "#9aa5af", "#1f2933"
TITLES = {"mae": "For typical cases (MAE)", "rmse": "For averages and totals (RMSE)"}
# A larger loss is drawn at this one.
FLOOR = -300


@figures.drawing
def headline(corpus: Corpus) -> Any:
    figure, both = figures.panels(1, 2, 2.9, sharex=True, sharey=True)
    for axes, (metric, title) in zip(both, TITLES.items(), strict=True):
        axes.axvline(0, color=GREY, linewidth=0.8)
        for row, model in enumerate(MODELS):
            gains = corpus.gains(model, metric)
            places = row + pd.Series(
                np.random.default_rng(0).uniform(-0.2, 0.2, len(gains)), gains.index
            )
            _dots(axes, gains.clip(FLOOR), places, gains)
            axes.vlines(gains.median(), row - 0.3, row + 0.3, color=INK, linewidth=2)
            for name in ("Insurance", "Diamonds") if model == LINES else ():
                spot, line = (gains[name], places[name]), {"arrowstyle": "-", "linewidth": 0.5}
                side = "right" if name == "Insurance" else "center"
                axes.annotate(
                    name, spot, (gains[name], -0.42), ha=side, fontsize=7, arrowprops=line
                )
        _gain_axis(axes, "x")
        axes.set(title=title, xlabel="Error saved by the log (%)")
        figures.name_rows(axes, MODELS)
        axes.set_ylim(2.5, -0.65)
    return figure


@figures.drawing
def rescued(corpus: Corpus) -> Any:
    """The log's worst losses under straight lines, and the same tables under the other models."""
    worst = corpus.gains(LINES, "rmse").nsmallest(12).index
    figure, axes = figures.panels(1, 1, 3.3)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.grid(axis="y", linewidth=0.5)
    for model, marker, ink in zip(MODELS, "oD^", (ORANGE, BLUE, "#009e73"), strict=True):
        gains = corpus.gains(model, "rmse")[worst].clip(FLOOR)
        axes.plot(gains, range(len(worst)), marker, color=ink, markersize=4.5, label=model)
    _gain_axis(axes, "x")
    axes.set_xlabel("RMSE saved by the log (%)")
    figures.name_rows(axes, worst)
    figure.legend(ncols=3, loc="outside upper right", handletextpad=0, columnspacing=0.8)
    return figure


@figures.drawing
def by_skewness(corpus: Corpus) -> Any:
    figure, both = figures.panels(1, 2, 2.9, sharex=True, sharey=True)
    for axes, (metric, title) in zip(both, TITLES.items(), strict=True):
        gains = corpus.gains(CURVES, metric, skewed=None)
        skews = corpus.datasets["skewness"][gains.index]
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.axvline(SKEWNESS_RULE, color=GREY, linewidth=0.8, linestyle=":")
        _dots(axes, skews, gains.clip(FLOOR), gains)
        for name in (gains.idxmax(), gains.idxmin(), skews.idxmax()):
            side = "right" if skews[name] > 5 else "left"
            spot = skews[name], max(gains[name], FLOOR)
            axes.annotate(name, spot, (0, 4), textcoords="offset points", ha=side, fontsize=7)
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
        axes.plot(corpus.datasets["rows"][regrets.index], regrets, "o", color=GREY, ms=3.5, mew=0)
        axes.plot(classes["rows"], classes["mean"], "s-", color=BLUE, ms=4, label="Mean")
        axes.plot(classes["rows"], classes["median"], "o--", color=INK, ms=4, label="Median")
        axes.set_xscale("log")
        axes.set_yscale("symlog", linthresh=5, linscale=1)
        _ticks(axes.xaxis, [50, 150, 500, 2000], "{:,.0f}".format)
        _ticks(axes.yaxis, [-5, 0, 2, 5, 10, 30], lambda tick: fixed(tick, 0))
        axes.set(title=title, xlabel="Rows")
    both[0].set_ylabel("Regret of the pick (%)")
    both[0].legend(loc="upper right")
    return figure


def _dots(axes: Axes, x: pd.Series, y: pd.Series, gains: pd.Series) -> None:
    inks = np.select([gains > SMALL, gains < -SMALL], [BLUE, ORANGE], GREY)
    axes.scatter(x, y, 16, inks, alpha=0.75, linewidths=0)


def _gain_axis(axes: Axes, side: str) -> None:
    getattr(axes, f"set_{side}scale")("symlog", linthresh=10, linscale=0.8)
    getattr(axes, f"set_{side}lim")(1.25 * FLOOR, 130)
    _ticks(getattr(axes, f"{side}axis"), [-100, -30, -10, 0, 10, 30], lambda tick: change(tick, 0))


def _ticks(axis: Axis, ticks: Sequence[float], write: Callable[[float], str]) -> None:
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FuncFormatter(lambda tick, _: write(tick)))
    axis.set_minor_locator(NullLocator())
