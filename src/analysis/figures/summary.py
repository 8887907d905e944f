"""The figures that set several tables side by side."""

from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from analysis.comparison import Comparison
from analysis.drawing import style
from analysis.drawing.style import Picture, drawing, panels
from analysis.evaluation.metrics import STANDARD
from analysis.figures.dataset import ink, scales
from analysis.figures.grid import gain_grid
from analysis.models.candidates import BASELINE
from analysis.models.methods import all_methods
from analysis.tables import with_pair
from analysis.text import fixed, shortened

Results = Mapping[str, Comparison]


@drawing
def overview(results: Results) -> Picture:
    """The focus's gain on each table with its 95% interval, in order of skewness.

    >>> from analysis import compare, example_table, figures
    >>> districts = example_table().groupby("district")
    >>> results = {name: compare(own, "rent", inputs="plain") for name, own in districts}
    >>> figures.overview(results).savefig("overview.png")
    """
    results, first = with_pair(results)
    skews = {title: result.diagnostics.skewness() for title, result in results.items()}
    order = sorted(skews, key=skews.__getitem__, reverse=True)
    names = [f"{shortened(title, 30)} ({fixed(skews[title])})" for title in order]
    figure, both = panels(1, 2, 0.9 + 0.27 * len(names), sharex=True, sharey=True)
    for axes, metric in zip(both, STANDARD, strict=True):
        gains = [results[title].pair_gain(metric) for title in order]
        style.gain_rows(axes, zip(names, gains, repeat(ink(first, first.focus))))
        axes.set(title=metric.upper(), xlabel=f"Gain of {first.focus} over {first.baseline} (%)")
    return figure


@drawing
def trend(results: Results) -> Picture:
    """The focus's gain against the target's skewness, with a least-squares line.

    >>> from analysis import compare, example_table, figures
    >>> districts = example_table().groupby("district")
    >>> results = {name: compare(own, "rent", inputs="plain") for name, own in districts}
    >>> figures.trend(results).savefig("trend.png")
    """
    results, first = with_pair(results)
    skews, gains = np.array([r.diagnostics.skewness() for r in results.values()]), _gains(results).T
    figure, both = panels(1, 2, 3.0, sharex=True, sharey=True)
    for axes, metric, values in zip(both, STANDARD, gains, strict=True):
        axes.axhline(0, color=style.FAINT, linewidth=1.2)
        if len(skews) > 2 and np.ptp(skews) > 0:
            ends = np.array([skews.min(), skews.max()])
            line = np.polyval(np.polyfit(skews, values, 1), ends)
            axes.plot(ends, line, "--", color="#aab3bb", linewidth=0.9)
        axes.plot(skews, values, "o", color=ink(first, first.focus), markersize=5)
        axes.set(title=metric.upper(), xlabel="Skewness of the target")
        axes.margins(0.2, 0.12)
    both[0].set_ylabel("Error reduction (%)")
    figure.draw_without_rendering()
    for axes, values in zip(both, gains, strict=True):
        _name_points(axes, list(results), skews, values)
    return figure


def heatmap(results: Results) -> Picture:
    """The focus's gain over the baseline, by table and metric.

    >>> from analysis import compare, example_table, figures
    >>> districts = example_table().groupby("district")
    >>> results = {name: compare(own, "rent", inputs="plain") for name, own in districts}
    >>> figures.heatmap(results).savefig("heatmap.png")
    """
    results, first = with_pair(results)
    labels = [metric.upper() for metric in STANDARD]
    return gain_grid(_gains(results), list(results), labels, over=first.baseline)


def candidate_heatmap(results: Results, metric: str) -> Picture:
    """The gain over raw of each remedy in its best form, by table.

    >>> from analysis import compare, example_table, figures
    >>> districts = example_table().groupby("district")
    >>> results = {name: compare(own, "rent", inputs="plain") for name, own in districts}
    >>> figures.candidate_heatmap(results, "mae").savefig("candidate_heatmap.png")
    """
    views = [result.under("mae" if metric in STANDARD else metric) for result in results.values()]
    gains = [view.to_frame()[f"{metric}_gain"] for view in views]
    shaped = any(name.startswith(f"{BASELINE}~") for column in gains for name in column.index)
    gains = [column.groupby(lambda name: name.partition("~")[0]).max() for column in gains]
    ran = {name: None for column in gains for name in column.index if name != BASELINE or shaped}
    names = [name for name in {**all_methods(), **ran} if name in ran] or [BASELINE]
    return gain_grid(np.array([column.reindex(names) for column in gains]), list(results), names)


@drawing
def shift(results: Results) -> Picture:
    """Each target's skewness as the baseline and the focus fit it.

    >>> from analysis import compare, example_table, figures
    >>> districts = example_table().groupby("district")
    >>> results = {name: compare(own, "rent", inputs="plain") for name, own in districts}
    >>> figures.shift(results).savefig("shift.png")
    """
    results, first = with_pair(results)
    figure, axes = panels(1, 1, 0.9 + 0.34 * len(results))
    for place, name in enumerate(scales(first, (first.baseline, first.focus))):
        values = [result.diagnostics.skewness(name) for result in results.values()]
        rows = np.arange(len(results)) + 0.38 * (place - 0.5)
        bars = axes.barh(rows, values, 0.36, color=ink(first, name), label=name)
        axes.bar_label(bars, [fixed(value) for value in values], padding=3, fontsize=7)
    axes.axvline(0, color=style.INK, linewidth=0.7)
    axes.set_xlabel("Skewness")
    axes.use_sticky_edges = False
    axes.margins(x=0.1)
    style.name_rows(axes, results)
    figure.legend(ncols=2, loc="outside upper right")
    return figure


def _gains(results: Results) -> np.ndarray:
    return np.array(
        [[r.pair_gain(metric).percent for metric in STANDARD] for r in results.values()]
    )


def _name_points(axes: Axes, names: Sequence[str], x: np.ndarray, y: np.ndarray) -> None:
    """Each name goes on the first side of its point that is free, or is left off."""
    taken: list[Bbox] = []
    points = axes.transData.transform(np.column_stack([x, y]))
    sides = [((0, 5), "center", "bottom"), ((0, -6), "center", "top"), ((5, 0), "left", "center")]
    for name, point in zip(names, zip(x, y, strict=True), strict=True):
        for offset, across, up in [*sides, ((-5, 0), "right", "center")]:
            place = {"ha": across, "va": up, "fontsize": 7, "textcoords": "offset points"}
            text = axes.annotate(style.label(name, limit=16), point, offset, **place)  # type: ignore[arg-type]
            box = text.get_window_extent().padded(1)
            if not box.count_contains(points) and not any(box.overlaps(other) for other in taken):
                taken.append(box)
                break
            text.remove()
