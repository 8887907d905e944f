"""The figures about what the inputs are worth, and how far predictions can be trusted."""

import textwrap

import numpy as np

from analysis.comparison import Comparison
from analysis.drawing import style
from analysis.drawing.style import Picture, drawing, panels
from analysis.errors import NotApplicableError
from analysis.explanation import Explanation
from analysis.figures.dataset import drawn_points
from analysis.figures.drivers import input_axis
from analysis.report.effect_sentences import subject

INK = style.ACCENT


def verdict(result: Comparison) -> Picture:
    """The gain over raw of the pick and its main rivals, with 95% intervals.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.verdict(result).savefig("verdict.png")
    """
    return result.plot()


def effects(
    result: Comparison, candidate: str | None = None, count: int = 20, clear: bool = False
) -> Picture:
    """The effects of the most important inputs, with any 95% intervals.

    `clear` leaves out those that could be zero.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.effects(result).savefig("effects.png")
    """
    return effects_of(result.explain(candidate), count, clear)


def curves(result: Comparison, candidate: str | None = None) -> Picture:
    """The mean prediction across each of the main inputs that bend, with a 95% band about its
    value at the input's median.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["raw~curved"])
    >>> figures.curves(result).savefig("curves.png")
    """
    return curves_of(result.explain(candidate))


@drawing
def effects_of(explanation: Explanation, count: int = 20, clear: bool = False) -> Picture:
    dataset = explanation.drivers.dataset
    shown = [own for own in explanation.main(count, max(2, count // 4), clear) if not own.tied]
    if not shown:
        why = "can be told from chance" if clear else "changes without the others"
        raise NotApplicableError(f"There is no effect to draw: no input has one that {why}.")
    in_percent = all(np.isfinite(effect.percents[0]) for effect in shown)
    figure, axes = panels(1, 1, 0.7 + 0.27 * len(shown))
    axes.axvline(0, color=style.MUTED, linewidth=0.7)
    axes.grid(axis="y", linewidth=0.5)
    for row, effect in enumerate(shown):
        middle, low, high = effect.percents if in_percent else effect.amounts
        colour = INK if middle > 0 else "#d55e00"
        colour = colour if explanation.effects.stands_out(effect) else style.MUTED
        axes.plot([low, high], [row, row], color=colour, linewidth=1.6, solid_capstyle="butt")
        axes.plot(middle, row, "o", color=colour, markersize=4.5)
    style.name_rows(axes, [""] * len(shown))
    labels = [
        textwrap.fill(style.label(subject(e.step, 26), limit=76), 40, max_lines=2, placeholder="…")
        for e in shown
    ]
    axes.set_yticks(range(len(shown)), labels, linespacing=0.95)
    unit = "%" if in_percent else dataset.unit
    axes.set_xlabel(f"Change in predicted {style.label(dataset.target, unit, 24)}")
    style.compact(axes.xaxis)
    return figure


@drawing
def curves_of(explanation: Explanation) -> Picture:
    traced, dataset = explanation.effects.curves, explanation.drivers.dataset
    if not traced:
        raise NotApplicableError(
            f"There is no curve to draw: no input bends under {explanation.candidate.name}. "
            "figures.profile draws any input."
        )
    across = min(len(traced), 3)
    down = -(-len(traced) // across)
    figure, grid = panels(down, across, 0.3 + 1.8 * down, sharey=True, squeeze=False)
    for axes, (name, points) in zip(grid.flat, traced.items(), strict=False):
        x = np.array([point.step.after.plus for point in points])
        middle, low, high = np.transpose([point.base + point.amounts for point in points])
        axes.fill_between(x, low, high, color=INK, alpha=0.18, linewidth=0)
        axes.plot(x, middle, color=INK)
        input_axis(axes, explanation.drivers.values(name), x)
        style.compact(axes.yaxis, ticks=4)
    for axes in grid.flat[len(traced) :]:
        axes.remove()
    figure.supylabel(style.label(dataset.target, dataset.unit, 20), fontsize=8)
    return figure


@drawing
def accuracy(result: Comparison) -> Picture:
    """The pick's predictions against the actual values on the first split, and the share of
    actual values inside its 90% ranges.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.accuracy(result).savefig("accuracy.png")
    """
    actual, predicted = result.diagnostics.first_split(result.recommended)
    rows, dots = drawn_points(len(actual))
    figure, (left, right) = panels(1, 2, 2.7)
    left.scatter(predicted[rows], actual[rows], color=INK, lw=0, rasterized=True, **dots)
    left.axline((np.median(predicted),) * 2, slope=1, color=style.INK, linewidth=0.7)
    unit = result.dataset.unit
    left.set(
        title="Predicted against actual",
        xlabel=style.label("Predicted", unit),
        ylabel=style.label("Actual", unit),
    )
    style.compact(left.xaxis, left.yaxis, ticks=4)
    held = 100 * result.diagnostics.to_frame([result.recommended]).filter(like="coverage_").iloc[0]
    bars = right.bar(
        ["Lowest third", "Middle third", "Highest third"], held, 0.6, color=INK, alpha=0.85
    )
    right.bar_label(bars, fmt="%.0f%%", label_type="center", color="white")
    right.axhline(90, color=style.INK, linewidth=0.7, linestyle="--")
    right.set(
        title="Inside the 90% range",
        xlabel="Size of the prediction",
        ylim=(0, 100),
        ylabel="Actual values (%)",
    )
    return figure
