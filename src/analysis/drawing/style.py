"""The look that all figures share."""

import io
import warnings
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from analysis.evaluation.gains import MARGIN, Gain
from analysis.models.catalogue import Catalogue
from analysis.quarto import image_format
from analysis.text import abridged, change, printable, shortened

Arguments = ParamSpec("Arguments")
WIDTH = 7.0
INK, MUTED, FAINT = "#1f2933", "#66727d", "#e4e9ed"
ACCENT = "#0072b2"
_SETTINGS: Any = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 8,
    "text.color": INK,
    "text.parse_math": False,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": "#9aa5af",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "xtick.color": "#9aa5af",
    "ytick.color": "#9aa5af",
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "skewlab",
}


@contextmanager
def _styled() -> Iterator[None]:
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_SETTINGS)
        # Text stays text in the SVG, so the reader's fonts supply any missing glyph.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        yield


class Picture(Figure):
    """A Matplotlib figure that keeps the shared style whenever it is shown or saved."""

    # Its axes by row and column, and how many stand side by side on a phone.
    panels: np.ndarray
    phone_columns: int

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with _styled():
            super().savefig(*arguments, **keywords)

    def image(self, kind: str) -> bytes:
        """As "svg" or "png". The same figure always gives the same bytes."""
        output, undated = io.BytesIO(), {"Date": None, "Creator": None}
        self.savefig(output, format=kind, dpi=170, metadata=undated if kind == "svg" else None)
        return output.getvalue()

    def _ipython_display_(self) -> None:
        from IPython.display import SVG, Image, display

        kind = image_format()
        display((SVG if kind == "svg" else Image)(self.image(kind)))


def drawing(draw: Callable[Arguments, Picture]) -> Callable[Arguments, Picture]:
    """Decorates a function that draws on `panels`, so that it does so in the shared style.

    >>> from analysis import figures
    >>> @figures.drawing
    ... def growth():
    ...     figure, axes = figures.panels(1, 1, height=2)
    ...     axes.plot([1, 2, 4, 8])
    ...     return figure
    >>> growth().savefig("growth.png")
    """

    @wraps(draw)
    def styled(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Picture:
        with _styled():
            return draw(*arguments, **keywords)

    return styled


def panels(
    rows: int, columns: int, height: float, phone_columns: int = 1, **keywords: Any
) -> tuple[Picture, Any]:
    """A figure as wide as the page, and its axes. `keywords` go to Matplotlib's `subplots`.

    On a phone, the site shows the panels in `phone_columns` columns.

    >>> from analysis import figures
    >>> figure, (left, right) = figures.panels(1, 2, height=2.5, sharey=True)
    >>> len(figure.axes)
    2
    """
    figure = Picture(figsize=(WIDTH, height), layout="constrained")
    figure.get_layout_engine().set(wspace=0.06, hspace=0.06)  # type: ignore[union-attr, call-arg]
    axes = figure.subplots(rows, columns, **keywords)
    figure.panels, figure.phone_columns = np.reshape(axes, (rows, columns)), phone_columns
    return figure, axes


def colour(candidate: str) -> str:
    """The colour that a built-in candidate has in every figure.

    >>> from analysis import figures
    >>> figures.colour("log") == figures.colour("log+smearing~curved")
    True
    """
    return Catalogue().named(candidate).method.remedy.colour


def label(text: str, unit: str = "", limit: int = 36) -> str:
    """A user's text, fit to stand on an axis."""
    name = abridged(printable(text), limit)
    return f"{name} ({shortened(printable(unit), 22)})" if unit else name


def compact(*axes: Axis, ticks: int = 5, whole: bool = False) -> None:
    """Few ticks, written as 250k or 1.5M.

    >>> from analysis import figures
    >>> figure, axes = figures.panels(1, 1, height=2)
    >>> figures.compact(axes.xaxis)
    >>> axes.xaxis.get_major_formatter()(250_000)
    '250k'
    """

    def write(value: float, _: Any) -> str:
        for size, suffix in ((1e15, ""), (1e9, "B"), (1e6, "M"), (1e4, "k")):
            if abs(value) >= size:
                scale = {"": 1, "k": 1e3}.get(suffix, size)
                return f"{value / scale:.8g}{suffix}".replace("-", "−")
        return f"{value:z,.8g}".replace("-", "−")

    for axis in axes:
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10], integer=whole))
        axis.set_major_formatter(FuncFormatter(write))


def histogram(axes: Axes, values: np.ndarray, fill: str, bins: int = 40) -> None:
    """With at most `bins` bars, or one for each of a few whole numbers.

    >>> from analysis import example_table, figures
    >>> figure, axes = figures.panels(1, 1, height=2)
    >>> figures.histogram(axes, example_table()["rent"].to_numpy(), figures.colour("raw"))
    """
    distinct = np.unique(values[:2000])
    edges: Any = int(np.clip(2 * len(values) ** 0.45, 8, bins))
    if 1 < len(distinct) <= edges and (np.diff(distinct) % 1 == 0).all() and np.ptp(values) < 60:
        edges = np.arange(values.min() - 0.5, values.max() + 1)
    axes.stairs(*np.histogram(values, edges), fill=True, color=fill, alpha=0.85)
    compact(axes.xaxis, axes.yaxis, ticks=4)


def name_rows(axes: Axes, names: Iterable[str]) -> None:
    """Label rows 0, 1, 2… from the top.

    >>> from analysis import figures
    >>> figure, axes = figures.panels(1, 1, height=2)
    >>> figures.name_rows(axes, ["north", "south"])
    >>> [label.get_text() for label in axes.get_yticklabels()]
    ['north', 'south']
    """
    labels = [label(name, limit=44) for name in names]
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def gain_rows(
    axes: Axes,
    gains: Iterable[tuple[str, Gain, str]],
    hollow: Container[str] = (),
    worst: float = -50.0,
) -> None:
    """A row for each (name, gain, colour): its interval, and a dot at its mean.

    Gains too small to matter lie in a grey band. An arrowhead marks a loss past `worst` percent,
    which would squash the other intervals.

    >>> from analysis import compare, example_table, figures
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> figure, axes = figures.panels(1, 1, height=2)
    >>> figures.gain_rows(axes, [("The log", result.gain("log"), figures.colour("log"))])
    """
    gains = list(gains)
    axes.axvspan(-MARGIN, MARGIN, color=FAINT, linewidth=0, zorder=0)
    axes.axvline(0, color=MUTED, linewidth=0.7, zorder=1)
    axes.grid(axis="y", linewidth=0.5)
    for row, (name, gain, ink) in enumerate(gains):
        if gain.percent is None or gain.interval is None:
            continue
        if gain.percent < worst:
            axes.plot(worst, row, "<", color=ink, markersize=5)
            text = f"{change(gain.percent, 0)}%"
            axes.annotate(text, (worst, row), (6, 0), textcoords="offset points", va="center")
            continue
        ends, face = np.maximum(gain.interval, worst), "white" if name in hollow else ink
        axes.plot(ends, [row, row], color=ink, linewidth=1.6, solid_capstyle="butt")
        axes.plot(gain.percent, row, "o", color=ink, markerfacecolor=face, markersize=4.5)
    name_rows(axes, [name for name, _, _ in gains])
