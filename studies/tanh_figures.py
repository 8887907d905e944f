"""The tanh chapter's charts, and its table of scalers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analysis import figures, tables
from analysis.text import amount, brief
from studies.tanh_data import Case
from studies.tanh_study import BOTH, Results

LABELS = {"standard": "Standard", "minmax": "Min-max", "robust": "Robust", "power": "Power"}
LABELS |= {"tanh": "tanh, inputs", BOTH: "tanh, inputs and target"}


def scalers(results: Results) -> Any:
    marks = results.verdicts.map(lambda verdict: {"better": "▲ ", "worse": "▼ "}.get(verdict, ""))
    cells = (marks + results.rmse.map(amount))[list(LABELS)].rename(str.capitalize)
    return tables.table(["Model", *LABELS.values()], cells.itertuples())


@figures.drawing
def conversion(cases: Mapping[str, Case], measured: Mapping[str, Results]) -> Any:
    figure, [row] = figures.panels(1, len(cases), 2.1, sharey=True, squeeze=False)
    tanh, grey, pale = figures.colour("tanh"), figures.colour("raw"), "#aab3bb"
    for axes, (name, case) in zip(row, cases.items(), strict=True):
        claimed, honest = measured[name].conversion, measured[name].rmse.loc["linear"]
        values = {
            "tanh, published conversion": claimed["published"],
            "A constant, published conversion": claimed["constant_published"],
            "tanh, predictions inverted": honest[BOTH],
            "Standard scaling": honest["standard"],
            "A constant, scored honestly": claimed["constant"],
        }
        inks = [tanh, pale, tanh, grey, pale]
        bars = axes.barh(range(len(values)), values.values(), 0.65, color=inks, edgecolor=inks)
        for bar in bars[:2]:
            bar.set(facecolor="white", hatch="////")
        axes.bar_label(bars, [amount(value) for value in values.values()], padding=3)
        axes.set(
            title=case.title.replace(" form)", ")"),
            xlabel=f"RMSE ({case.unit})",
            xlim=(0, 1.3 * max(values.values())),
        )
        figures.compact(axes.xaxis, ticks=3)
        figures.name_rows(axes, values)
    return figure


@figures.drawing
def columns(case: Case) -> Any:
    names = list(dict.fromkeys([case.target, *case.frame.select_dtypes("number")]))
    rows = -(-len(names) // 2)
    figure, grid = figures.panels(rows, 4, 0.98 * rows, phone_columns=2)
    for name, (before, after) in zip(names, grid.reshape(-1, 2), strict=False):
        values = case.frame[name].dropna().to_numpy()
        scaled = np.tanh(values / np.abs(values).mean())
        before.set_title(name, fontsize=7.5)
        for axes, shown, ink in ((before, values, "raw"), (after, scaled, "tanh")):
            figures.histogram(axes, shown, figures.colour(ink), 30)
            ends = shown.min(), shown.max()
            axes.set_xticks(ends, [brief(end) for end in ends])
            for tick, side in zip(axes.get_xticklabels(), ("left", "right"), strict=True):
                tick.set_horizontalalignment(side)
            axes.tick_params(labelsize=7)
            axes.set_yticks([])
            axes.spines["left"].set_visible(False)
    for axes in grid.flat[2 * len(names) :]:
        axes.remove()
    return figure
