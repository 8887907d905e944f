"""The figures about one table."""

from collections.abc import Sequence

import numpy as np

from analysis.comparison import Comparison
from analysis.drawing import style
from analysis.drawing.style import Picture, drawing, panels
from analysis.drawing.verdict import refuse_perfect
from analysis.errors import NotApplicableError
from analysis.evaluation.gains import split_gains
from analysis.evaluation.rivals import best_forms
from analysis.models.candidates import BASELINE
from analysis.text import change, fixed

DRAWN_POINTS = 4000


def ink(result: Comparison, name: str) -> str:
    return result.candidate(name).method.remedy.colour


def drawn_points(count: int) -> tuple[np.ndarray, dict[str, float]]:
    """Which of so many points a scatter plot shows, and their size and opacity."""
    rows = np.linspace(0, count - 1, min(count, DRAWN_POINTS)).astype(int)
    return rows, {"s": 5, "alpha": 0.25} if count > 1000 else {"s": 10, "alpha": 0.55}


def scored_pair(result: Comparison) -> list[str]:
    return [n for n in (result.baseline, result.focus) if not result.obstacle(n)] or [BASELINE]


def scales(result: Comparison, names: Sequence[str]) -> list[str]:
    """The distinct scales on which these candidates fit the target, each as a candidate's name."""
    bases = (result.candidate(name).base for name in names)
    # Only a transform that reads the inputs depends on their form.
    kept = (
        c.name if c.transform.reads_inputs else c.method.name if c.method.is_transform else BASELINE
        for c in bases
    )
    return list(dict.fromkeys(kept))


@drawing
def histograms(result: Comparison, names: Sequence[str] | None = None) -> Picture:
    """The target as the baseline and the focus fit it, or as the candidates named do.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.histograms(result, ["raw", "log"]).savefig("histograms.png")
    """
    names = scales(result, names or scored_pair(result))
    figure, [row] = panels(1, len(names), 2.3, squeeze=False)
    for axes, name in zip(row, names, strict=True):
        style.histogram(axes, result.diagnostics.target(name), ink(result, name))
        axes.set_title(f"{name}: skewness {fixed(result.diagnostics.skewness(name))}")
        target = style.label(
            result.dataset.modelled, result.dataset.unit if name == BASELINE else ""
        )
        axes.set_xlabel(result.candidate(name).transform.formula.format(target))
    row[0].set_ylabel("Rows")
    return figure


@drawing
def gains(result: Comparison) -> Picture:
    """The gain of the focus over the baseline on each split, with its mean and 95% interval.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"], focus="log")
    >>> figures.gains(result).savefig("gains.png")
    """
    if result.obstacle():
        raise NotApplicableError(f"There is no gain to draw. {result.obstacle()}")
    refuse_perfect(result.ranking, result.baseline)
    figure, row = panels(1, len(result.metrics), 2.3, sharey=True)
    colour = ink(result, result.focus)
    for axes, metric in zip(row, result.metrics, strict=True):
        gain = result.pair_gain(metric.name)
        axes.axhline(0, color=style.MUTED, linewidth=0.7)
        if gain.percent is not None and gain.interval is not None:
            errors = result.ranking.scores.paired(result.baseline, result.focus, metric.name)
            axes.axhspan(*gain.interval, color=colour, alpha=0.15, linewidth=0)
            axes.axhline(gain.percent, color=colour, linewidth=1.2)
            axes.plot(split_gains(*errors), "o", color=colour, markersize=3.5)
        axes.set(title=f"{metric.label}: {change(gain.percent)}%, {gain.verdict}", xlabel="Split")
        axes.locator_params(axis="x", integer=True, nbins=5)
    row[0].set_ylabel(f"Gain over {result.baseline} (%)")
    return figure


@drawing
def fits(result: Comparison) -> Picture:
    """The pair's actual values and residuals against their predictions, on the first split.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"], focus="log")
    >>> figures.fits(result).savefig("fits.png")
    """
    holdout, names, unit = result.diagnostics.holdout, scored_pair(result), result.dataset.unit
    figure, grid = panels(2, len(names), 4.0, sharex=True, sharey="row", squeeze=False)
    rows, dots = drawn_points(len(holdout.actual))
    actual = holdout.actual[rows]
    for (top, bottom), name in zip(grid.T, names, strict=True):
        predicted = holdout.predicted[name][rows]
        for axes, values in ((top, actual), (bottom, actual - predicted)):
            axes.scatter(predicted, values, color=ink(result, name), lw=0, rasterized=True, **dots)
            style.compact(axes.xaxis, axes.yaxis, ticks=4)
        middle = float(np.median(predicted))
        top.axline((middle, middle), slope=1, color=style.INK, linewidth=0.7)
        bottom.axhline(0, color=style.INK, linewidth=0.7)
        top.set_title(name)
        bottom.set_xlabel(f"Predicted {style.label(result.target, unit, limit=24)}")
    grid[0, 0].set_ylabel(style.label("Actual", unit))
    grid[1, 0].set_ylabel(style.label("Residual", unit))
    return figure


@drawing
def candidates(result: Comparison) -> Picture:
    """The gain over raw of each remedy in its best form, with its 95% interval.

    Open dots use smearing.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.candidates(result).savefig("candidates.png")
    """
    refuse_perfect(result.ranking)
    names, metrics = best_forms(result.ranking), result.metrics
    smeared = [name for name in names if result.candidate(name).method.smeared]
    figure, row = panels(1, len(metrics), 0.9 + 0.18 * len(names), sharey=True)
    for axes, metric in zip(row, metrics, strict=True):
        rows = [(n, result.gain(n, metric=metric.name), ink(result, n)) for n in names]
        style.gain_rows(axes, rows, hollow=smeared)
        axes.set(title=f"{metric.label}: {metric.purpose}", xlabel="Gain over raw (%)")
    return figure


@drawing
def diagnostics(result: Comparison) -> Picture:
    """The residuals' spread against the prediction, and the Box-Cox profile where there is one.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.diagnostics(result).savefig("diagnostics.png")
    """
    spread, profile = result.diagnostics.holdout.spread, result.diagnostics.box_cox
    wanted = (result.baseline, result.focus, result.candidate(result.recommended).base.name)
    names = [name for name in dict.fromkeys(wanted) if name in spread]
    figure, [row] = panels(1, 2 if profile else 1, 2.5, squeeze=False)
    left = row[0]
    left.axhline(1, color=style.FAINT, linewidth=1.5)
    for name in names:
        left.plot(*spread[name], "o-", color=ink(result, name), markersize=3, label=name)
    left.set(title="Residual spread", xlabel=style.label("Prediction", result.dataset.unit))
    left.set(ylabel="Spread ÷ overall spread", ylim=(0, 1.3 * left.get_ylim()[1]))
    left.legend(ncols=len(names), loc="upper left", handlelength=1.2, columnspacing=1)
    style.compact(left.xaxis, ticks=4)
    if profile:
        right, colour = row[1], style.colour("box-cox")
        right.axvspan(*profile.interval, color=colour, alpha=0.3, linewidth=0)
        right.plot(profile.powers, profile.log_likelihoods, color=colour)
        for power, name in ((0, "log"), (1, "raw")):
            right.axvline(power, color=style.colour(name), linewidth=0.7, linestyle=":")
            where = ("data", "axes fraction")
            right.annotate(name, (power, 0.03), (3, 0), where, textcoords="offset points")
        right.set(title=f"Box-Cox profile: λ = {fixed(profile.power)}", xlabel="Power λ")
        right.set_ylabel("Log-likelihood − maximum")
        style.compact(right.yaxis, ticks=4)
    return figure
