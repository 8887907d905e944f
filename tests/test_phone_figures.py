"""A figure's copy for a narrow screen."""

import pytest

from analysis import figures
from analysis.drawing.phone import for_phone


def places(figure):
    cells = [axes.get_subplotspec() for axes in figure.axes]
    return [(cell.rowspan.start, cell.colspan.start) for cell in cells]


def test_panels_stand_in_as_many_columns_as_their_author_said():
    figure, _ = figures.panels(1, 4, 2)
    assert places(for_phone(figure)) == [(0, 0), (1, 0), (2, 0), (3, 0)]
    figure, _ = figures.panels(1, 4, 2, phone_columns=2)
    assert places(for_phone(figure)) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert places(figure) == [(0, 0), (0, 1), (0, 2), (0, 3)]


def test_a_removed_panel_leaves_no_hole():
    figure, grid = figures.panels(2, 3, 4)
    grid[1, 1].remove()
    assert sorted(places(for_phone(figure))) == [(row, 0) for row in range(5)]


@pytest.mark.parametrize(("is_shared", "label"), [(True, "Price"), (False, "")])
def test_a_label_is_repeated_only_along_a_shared_axis(is_shared, label):
    figure, (left, _) = figures.panels(1, 2, 2, sharey=is_shared)
    left.set_ylabel("Price")
    assert for_phone(figure).axes[1].get_ylabel() == label
