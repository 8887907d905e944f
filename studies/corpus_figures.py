"""The corpus chapter's charts, and the book's headline figure."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator

from analysis import figures
from analysis.text import change, fixed
from studies.corpus import Corpus
from studies.corpus_study import PICK, SKEWNESS_RULE
from studies.log_study import METRICS

BLUE, GREY = figures.colour("log1p"), figures.colour("raw")
_MARKS = {
    "log is better": ("^", BLUE, ("better",)),
    "no clear difference": ("o", "#aab3bb", ("equivalent", "inconclusive")),
    "log is worse": ("v", "#d55e00", ("worse",)),
}


@figures.drawing
def predictors(corpus: Corpus, names: Sequence[str]) -> Any:
    """A row of panels for each of "skewness" and "power" that is named."""
    figure, grid = figures.panels(len(names), 2, 1.1 + 2.0 * len(names), sharey=True, squeeze=False)
    for pair, name in zip(grid, names, strict=True):
        for axes, metric in zip(pair, METRICS, strict=True):
            _scatter(axes, corpus.log_gains(metric).dropna(subset=name), name)
            if name == "power":
                axes.axvline(0, color=GREY, linewidth=0.7, linestyle=":")
                axes.set_xlabel("Box-Cox λ (0 is the log, 1 the raw target)")
                continue
            axes.set_title("RMSE: means and totals" if metric == "rmse" else "MAE: typical cases")
            axes.axvline(SKEWNESS_RULE, color=GREY, linewidth=0.7, linestyle=":")
            axes.set_xscale("asinh", linear_width=1.5)
            _ticks(axes.xaxis, [-1, 0, 1, 2, 5, 10, 20], lambda tick: fixed(tick, 0))
            axes.set_xlabel("Skewness of the target")
        pair[0].set_ylabel("Gain from the log (%)")
    handles = [Line2D([], [], marker=m, color=ink, linestyle="") for m, ink, _ in _MARKS.values()]
    figure.legend(handles, list(_MARKS), ncols=3, loc="outside lower center", handletextpad=0.1)
    return figure


def _scatter(axes: Axes, gains: pd.DataFrame, predictor: str) -> None:
    axes.axhline(0, color=GREY, linewidth=0.7)
    for marker, ink, verdicts in _MARKS.values():
        chosen = gains[gains["verdict"].isin(verdicts)]
        axes.plot(
            chosen[predictor], chosen["gain"], marker, color=ink, ms=5.5, mec="white", mew=0.4
        )
    axes.set_yscale("symlog", linthresh=10, linscale=0.8)
    _ticks(axes.yaxis, [-100, -30, -10, 0, 10, 30], lambda tick: change(tick, 0))


def _ticks(axis: Axis, ticks: Sequence[float], write: Callable[[float], str]) -> None:
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FuncFormatter(lambda tick, _: write(tick)))
    axis.set_minor_locator(NullLocator())


@figures.drawing
def regrets(corpus: Corpus) -> Any:
    figure, both = figures.panels(1, 2, 2.8, sharex=True, sharey=True)
    for axes, metric in zip(both, METRICS, strict=True):
        policies = corpus.regrets(metric)
        jitter = np.random.default_rng(0).uniform(-0.22, 0.22, len(policies))
        for row, (policy, values) in enumerate(policies.items()):
            ink = BLUE if policy == PICK else GREY
            axes.plot(values, row + jitter, "o", color=ink, alpha=0.4, markersize=3.5, mew=0)
            axes.vlines(values.mean(), row - 0.36, row + 0.36, color="0.15", linewidth=2, zorder=3)
        axes.set_xscale("symlog", linthresh=1, linscale=0.5)
        _ticks(axes.xaxis, [0, 1, 3, 10, 30, 100], lambda tick: fixed(tick, 0))
        axes.set(title=metric.upper(), xlabel="Regret (%)")
        figures.name_rows(axes, policies)
    return figure


def heatmap(corpus: Corpus, metric: str) -> Any:
    skews = corpus.datasets["skewness"].sort_values(ascending=False)
    gains = corpus.by_candidate(f"{metric}_gain").drop(columns="raw").loc[skews.index]
    rows = [f"{name.replace('_', ' ')} ({fixed(skew, 1)})" for name, skew in skews.items()]
    return figures.gain_grid(gains.to_numpy(), rows, list(gains), row_height=0.185)
