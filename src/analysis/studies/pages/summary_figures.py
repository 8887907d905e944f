"""The summary's charts."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from analysis.evaluation.verdicts import Gain
from analysis.figures import style
from analysis.figures.dataset import interval_rows
from analysis.figures.style import colour, drawing, panels
from analysis.reporting.numbers import fixed

Series = tuple[np.ndarray, np.ndarray, tuple[float, float, float] | None]


@drawing
def overview(names: Sequence[str], gains: Mapping[str, Sequence[Gain]]) -> Figure:
    figure, both = panels(1, 2, 0.9 + 0.27 * len(names), sharex=True, sharey=True)
    for axes, (metric, rows) in zip(both, gains.items(), strict=True):
        interval_rows(axes, [("log1p", gain) for gain in rows])
        axes.set(title=metric.upper(), xlabel="Gain of log over raw (%)")
        style.name_rows(axes, names)
    return figure


@drawing
def trend(names: Sequence[str], series: Mapping[str, Series]) -> Figure:
    figure, both = panels(1, 2, 3.0, sharex=True, sharey=True)
    for axes, (metric, (skews, gains, line)) in zip(both, series.items(), strict=True):
        axes.axhline(0, color=style.FAINT, linewidth=1.2)
        if line:
            ends = np.array([skews.min(), skews.max()])
            axes.plot(ends, line[0] * ends + line[1], "--", color="#aab3bb", linewidth=0.9)
        axes.plot(skews, gains, "o", color=colour("log1p"), markersize=5)
        axes.set(title=metric.upper(), xlabel="Skewness of the target")
        axes.margins(0.2, 0.12)
    both[0].set_ylabel("Error reduction (%)")
    figure.draw_without_rendering()
    for axes, (skews, gains, _) in zip(both, series.values(), strict=True):
        _name_points(axes, names, skews, gains)
    return figure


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


@drawing
def shift(names: Sequence[str], skews: Sequence[tuple[float, float]]) -> Figure:
    figure, axes = panels(1, 1, 0.9 + 0.34 * len(names))
    for place, (name, text) in enumerate((("raw", "Before"), ("log1p", "After log(1 + y)"))):
        values = [pair[place] for pair in skews]
        rows = np.arange(len(names)) + 0.38 * (place - 0.5)
        bars = axes.barh(rows, values, 0.36, color=colour(name), label=text)
        axes.bar_label(bars, [fixed(value) for value in values], padding=3, fontsize=7)
    axes.axvline(0, color=style.INK, linewidth=0.7)
    axes.set_xlabel("Skewness")
    axes.use_sticky_edges = False
    axes.margins(x=0.1)
    style.name_rows(axes, names)
    figure.legend(ncols=2, loc="outside upper right")
    return figure
