"""The figures about which inputs matter, and along what shapes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from analysis.clean.dataset import Dataset
from analysis.comparison import Comparison
from analysis.drawing import style
from analysis.drawing.style import Picture, drawing, panels
from analysis.effects.drivers import Drivers
from analysis.effects.input_values import InputValues
from analysis.effects.profiles import Profile
from analysis.errors import NotApplicableError
from analysis.report.driver_blocks import NO_DRIVER

# Okabe and Ito's colours, which differ to most eyes. They repeat with dashes.
LINES = (style.ACCENT, "#d55e00", "#009e73", "#cc79a7", "#e69f00", style.INK)
# A category shows so many levels: half from the top, and half from the bottom.
MOST_LEVELS = 10


@drawing
def importance(result: Comparison, candidate: str | None = None, count: int = 12) -> Picture:
    """How much the held-out error grows when each of the main inputs is shuffled.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.importance(result).savefig("importance.png")
    """
    drivers = result.drivers(candidate)
    figure, axes = panels(1, 1, 0.7 + 0.2 * min(count, len(result.dataset.inputs)))
    _bars(axes, drivers, count)
    return figure


def profile(
    result: Comparison, name: str, by: str | None = None, candidate: str | None = None
) -> Picture:
    """The mean prediction along one input, with a line for each value of a second.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.profile(result, "area", by="district").savefig("profile.png")
    """
    return profile_of(result.dataset, result.drivers(candidate).profile(name, by))


def profiles(result: Comparison, candidate: str | None = None) -> Picture:
    """The main inputs' importance, and the mean prediction along each of the first few.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figures.profiles(result).savefig("profiles.png")
    """
    return profiles_of(result.drivers(candidate))


@drawing
def profile_of(dataset: Dataset, own: Profile) -> Picture:
    figure, axes = panels(1, 1, 2.8)
    _trace(axes, own, dataset)
    return figure


@drawing
def profiles_of(drivers: Drivers) -> Picture:
    if not drivers.main_profiles:
        raise NotApplicableError(f"There is no profile to draw. {NO_DRIVER}")
    shown = drivers.main_profiles
    down = 1 + (len(shown) > 1)
    figure, grid = panels(down, 2, 2.1 * down, squeeze=False)
    first, *rest = grid.flat
    _bars(first, drivers, 8)
    first.set_title("What matters most")
    for axes, own in zip(rest, shown, strict=False):
        _trace(axes, own, drivers.dataset)
        axes.set_title(f"By {style.label(own.along.title, limit=22)}")
    for axes in rest[len(shown) :]:
        axes.remove()
    return figure


def _bars(axes: Axes, drivers: Drivers, count: int) -> None:
    error, added = drivers.importance.error, drivers.importance.added
    names = list(added)[:count]
    in_percent = not drivers.importance.is_perfect
    axes.barh(
        range(len(names)),
        [added[name] * (100 / error if in_percent else 1) for name in names],
        0.65,
        color=style.ACCENT,
    )
    style.name_rows(axes, [style.label(name, limit=22) for name in names])
    axes.set_xlabel(f"Extra error if shuffled{' (%)' if in_percent else ''}")
    style.compact(axes.xaxis, ticks=4)


def _trace(axes: Axes, own: Profile, dataset: Dataset) -> None:
    along = own.along
    is_rate = "exposure" in dataset.weighing
    measure = "Predicted rate" if is_rate else f"Predicted {style.label(dataset.target, limit=16)}"
    measure = style.label(measure, dataset.unit)
    order = np.argsort(-own.predictions.mean(axis=0), kind="stable")
    if len(order) > MOST_LEVELS:
        order = np.append(order[: MOST_LEVELS // 2], order[-MOST_LEVELS // 2 :])
    for line, (second, means) in enumerate(zip(own.by_values, own.predictions, strict=True)):
        look: dict[str, Any] = {
            "color": LINES[line % len(LINES)],
            "label": style.label(own.by.written(second), limit=16) if own.by else "",
            "markersize": 4,
        }
        if along.is_category:
            axes.plot(means[order], range(len(order)), "os"[line // len(LINES)], **look)
        else:
            marker = "o" * (len(own.values) <= 4)
            axes.plot(own.values, means, marker + ("-", "--")[line // len(LINES)], **look)

    if along.is_category:
        labels = (along.written(value) for value in own.values[order])
        style.name_rows(axes, [style.label(text, limit=22) for text in labels])
        axes.grid(axis="y", linewidth=0.5)
        hidden = len(own.values) - len(order)
        axes.set_xlabel(measure + f"; {hidden} more lie between" * bool(hidden))
        style.compact(axes.xaxis, ticks=4)
    else:
        axes.set_ylabel(measure)
        style.compact(axes.yaxis, ticks=4)
        input_axis(axes, along, own.values)
    if own.by:
        columns = -(-len(own.by_values) // 4)
        title = style.label(own.by.title, limit=24)
        axes.legend(title=title, ncols=columns, handlelength=1.2, labelspacing=0.2, fontsize=7)


def input_axis(axes: Axes, own: InputValues, values: np.ndarray) -> None:
    """Names the horizontal axis, and writes its ticks as the input's values are written."""
    axes.set_xlabel(style.label(own.title, limit=28))
    if own.labels or len(values) <= 2:
        ticks = values[:: -(-len(values) // 5)]
    elif own.is_date or own.is_clock:
        ticks = np.unique(np.linspace(values[0], values[-1], 3).round())
    else:
        style.compact(axes.xaxis, ticks=5, whole=bool((values % 1 == 0).all()))
        if not own.are_years:
            return
        ticks = np.array([tick for tick in axes.get_xticks() if values[0] <= tick <= values[-1]])
    axes.set_xticks(ticks, [style.label(own.written(tick), limit=12) for tick in ticks])
