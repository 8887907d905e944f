"""The figures about one table."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.comparison import Comparison
from analysis.evaluation.diagnostics import BoxCoxProfile, Holdout
from analysis.evaluation.verdicts import MARGIN, Gain, split_gains
from analysis.figures import style
from analysis.figures.style import colour, drawing, panels
from analysis.models.candidates import Candidate
from analysis.models.metrics import Metric
from analysis.reporting.numbers import change, fixed

DRAWN_POINTS = 4000
# Losses past this many percent are marked at the edge, or they would squash the other intervals.
WORST_SHOWN = -50.0


@drawing
def histograms(result: Comparison, transform: str) -> Figure:
    figure, both = panels(1, 2, 2.3)
    for axes, name, when in zip(both, ("raw", transform), ("Before", "After"), strict=True):
        style.histogram(axes, result.diagnostics.target(name), colour(name))
        axes.set_title(f"{when}: skewness {fixed(result.diagnostics.skewness(name))}")
    both[0].set(xlabel=style.label(result.target, result.dataset.unit), ylabel="Rows")
    both[1].set_xlabel(
        Candidate.named(transform).transform.formula.format(style.label(result.target))
    )
    return figure


@drawing
def paired_gains(result: Comparison, rival: str) -> Figure:
    figure, both = panels(1, len(result.metrics), 2.3, sharey=True)
    for axes, metric in zip(both, (metric.name for metric in result.metrics), strict=True):
        gain = result.gain(rival, metric=metric)
        gains = split_gains(result.errors("raw", metric), result.errors(rival, metric))
        axes.axhline(0, color=style.MUTED, linewidth=0.7)
        axes.axhspan(*gain.interval or (0, 0), color=colour(rival), alpha=0.15, linewidth=0)
        axes.axhline(gain.percent, color=colour(rival), linewidth=1.2)
        axes.plot(gains, "o", color=colour(rival), markersize=3.5)
        axes.set(title=f"{metric.upper()}: {change(gain.percent)}%, {gain.verdict}", xlabel="Split")
        axes.locator_params(axis="x", integer=True, nbins=5)
    both[0].set_ylabel("Gain over raw (%)")
    return figure


@drawing
def fits(holdout: Holdout, names: Sequence[str], target: str, unit: str) -> Figure:
    figure, grid = panels(2, len(names), 4.0, sharex=True, sharey="row", squeeze=False)
    count = len(holdout.actual)
    rows = np.linspace(0, count - 1, min(count, DRAWN_POINTS)).astype(int)
    actual = holdout.actual[rows]
    dots = {"s": 5 if count > 1000 else 10, "alpha": 0.25 if count > 1000 else 0.55}
    unit = f" ({style.label(unit, limit=22)})" if unit else ""
    for (top, bottom), name in zip(grid.T, names, strict=True):
        predicted = holdout.predicted[name][rows]
        for axes, values in ((top, actual), (bottom, actual - predicted)):
            axes.scatter(predicted, values, color=colour(name), lw=0, rasterized=True, **dots)
            style.compact(axes.xaxis, axes.yaxis, ticks=4)
        middle = float(np.median(predicted))
        top.axline((middle, middle), slope=1, color=style.INK, linewidth=0.7)
        bottom.axhline(0, color=style.INK, linewidth=0.7)
        top.set_title(name)
        bottom.set_xlabel(f"Predicted {style.label(target, limit=24)}{unit}")
    grid[0, 0].set_ylabel(f"Actual{unit}")
    grid[1, 0].set_ylabel(f"Residual{unit}")
    return figure


@drawing
def candidate_intervals(result: Comparison, metrics: Sequence[Metric]) -> Figure:
    names = result.ranked
    figure, both = panels(1, len(metrics), 0.9 + 0.18 * len(names), sharey=True)
    for axes, metric in zip(both, metrics, strict=True):
        interval_rows(axes, [(name, result.gain(name, metric=metric.name)) for name in names])
        axes.set(title=f"{metric.label}: {metric.purpose}", xlabel="Gain over raw (%)")
        style.name_rows(axes, names)
    return figure


def interval_rows(axes: Axes, gains: Sequence[tuple[str, Gain]], clip: bool = True) -> None:
    """One row per gain: its interval and mean, in the colour of the candidate named."""
    style.mark_zero(axes, MARGIN)
    axes.grid(axis="y", linewidth=0.5)
    for row, (name, gain) in enumerate(gains):
        if gain.percent is None or gain.interval is None:
            continue
        if clip and gain.percent < WORST_SHOWN:
            axes.plot(WORST_SHOWN, row, "<", color=colour(name), markersize=5)
            text = f"{change(gain.percent, 0)}%"
            axes.annotate(text, (WORST_SHOWN, row), (6, 0), textcoords="offset points", va="center")
            continue
        ends = np.maximum(gain.interval, WORST_SHOWN) if clip else gain.interval
        face = "white" if Candidate.named(name).smeared else colour(name)
        axes.plot(ends, [row, row], color=colour(name), linewidth=1.6, solid_capstyle="butt")
        axes.plot(gain.percent, row, "o", color=colour(name), markerfacecolor=face, markersize=4.5)


@drawing
def spread_and_profile(
    holdout: Holdout, names: Sequence[str], profile: BoxCoxProfile | None, unit: str
) -> Figure:
    figure, [both] = panels(1, 2 if profile else 1, 2.5, squeeze=False)
    left = both[0]
    left.axhline(1, color=style.FAINT, linewidth=1.5)
    for name in names:
        left.plot(*holdout.spread[name], "o-", color=colour(name), markersize=3, label=name)
    left.set(title="Residual spread", xlabel=style.label("Prediction", unit))
    left.set(ylabel="Spread ÷ overall spread", ylim=(0, 1.3 * left.get_ylim()[1]))
    left.legend(ncols=len(names), loc="upper left", handlelength=1.2, columnspacing=1)
    style.compact(left.xaxis, ticks=4)
    if profile:
        right = both[1]
        right.axvspan(*profile.interval, color=colour("box-cox"), alpha=0.3, linewidth=0)
        right.plot(profile.powers, profile.log_likelihoods, color=colour("box-cox"))
        for power, name in ((0, "log"), (1, "raw")):
            right.axvline(power, color=colour(name), linewidth=0.7, linestyle=":")
            where = ("data", "axes fraction")
            right.annotate(name, (power, 0.03), (3, 0), where, textcoords="offset points")
        right.set(title=f"Box-Cox profile: λ = {fixed(profile.power)}", xlabel="Power λ")
        right.set_ylabel("Log-likelihood − maximum")
        style.compact(right.yaxis, ticks=4)
    return figure
