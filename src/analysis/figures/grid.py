"""Gains as a grid of coloured, numbered cells."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, SymLogNorm

from analysis.drawing import style
from analysis.text import change

LIMIT = 40.0
_MAP = LinearSegmentedColormap.from_list(
    "gain", ["#b84a00", "#f2b98c", "#f7f7f7", "#93c4e2", "#005a8f"]
)


@style.drawing
def gain_grid(
    gains: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    row_height: float = 0.27,
    over: str = "raw",
) -> style.Picture:
    """Gains in percent, as coloured and numbered cells. NaN marks one that does not apply.

    >>> import numpy as np
    >>> from analysis import figures
    >>> gains = np.array([[12.0, 3.5], [-4.0, np.nan]])
    >>> figures.gain_grid(gains, ["Rents", "Claims"], ["sqrt", "log"]).savefig("grid.png")
    """
    crowded = len(columns) > 6
    figure, axes = style.panels(1, 1, (1.15 if crowded else 0.5) + row_height * max(len(rows), 3))
    norm = SymLogNorm(5, vmin=-LIMIT, vmax=LIMIT)
    edges = [np.arange(size + 1) - 0.5 for size in gains.shape[::-1]]
    mesh = axes.pcolormesh(*edges, gains, cmap=_MAP, norm=norm, edgecolors="white", linewidth=0.6)
    for (row, column), gain in np.ndenumerate(gains):
        text = change(gain, 0 if crowded or abs(gain) > 99 else 1) if not gain < -999 else "<−999"
        ink = "white" if abs(gain) > 18 else style.INK
        size = 6 if crowded else 8
        axes.text(
            column,
            row,
            text,
            ha="center",
            va="center_baseline",
            color=ink,
            fontsize=size,
            in_layout=False,
        )
    style.name_rows(axes, rows)
    slant = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"} if crowded else {}
    axes.xaxis.tick_top()
    axes.set_xticks(range(len(columns)), columns, **slant)
    axes.tick_params(length=0, labelsize=7 if row_height < 0.2 else 8)
    axes.spines[:].set_visible(False)
    ticks = [-LIMIT, -10, 0, 10, LIMIT]
    bar = figure.colorbar(
        mesh, ticks=ticks, shrink=min(1, 1.6 / (row_height * len(rows))), aspect=14, pad=0.02
    )
    bar.set_ticklabels([change(tick, 0) for tick in ticks])
    bar.set_label(f"Gain over {over} (%)" if len(rows) > 3 else "Gain (%)")
    bar.minorticks_off()
    bar.ax.spines[:].set_visible(False)
    return figure
