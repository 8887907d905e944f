"""A figure laid out again for a narrow screen, so that its text keeps its size."""

from copy import deepcopy
from math import ceil

import numpy as np

from analysis.drawing.style import Picture

# On a screen of 390 pixels, text of 7 points then has over 9 pixels.
WIDTH = 3.6
PANEL_HEIGHT = 1.9


def for_phone(original: Picture) -> Picture:
    """A copy with the panels in as many columns as its author gave to `panels`."""
    figure, height = deepcopy(original), original.get_figheight()
    (rows, columns), across = figure.panels.shape, figure.phone_columns
    if columns > across:
        # One under another, a column's panels stay together.
        in_order = figure.panels.T.flat if across == 1 else figure.panels.flat
        shown = [axes for axes in in_order if axes in figure.axes]
        down = ceil(len(shown) / across)
        grid = figure.add_gridspec(down, across)
        for place, axes in enumerate(shown):
            axes.set_subplotspec(grid[place])
        if across == 1:
            _label_each(figure.panels)
        height = down * (max(0.9 * height / rows, PANEL_HEIGHT) if across == 1 else height / rows)
    figure.set_size_inches(WIDTH, height)
    return figure


def _label_each(panels: np.ndarray) -> None:
    """A panel that shares its axis with the first in its row gets that one's labels too."""
    for row in panels:
        for axes in row:
            axes.tick_params(labelleft=True, labelbottom=True)
            if not axes.get_ylabel() and axes.get_shared_y_axes().joined(axes, row[0]):
                axes.set_ylabel(row[0].get_ylabel())
