"""The tanh chapter."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from matplotlib.figure import Figure as Canvas

from analysis.data.dataset import Dataset
from analysis.errors import UnavailableError
from analysis.figures import style
from analysis.reporting.blocks import Block, Callout, Figure, Paragraph, Table
from analysis.reporting.numbers import amount
from analysis.sections import data as data_sections
from analysis.studies.shelf import Sections, Shelf, coverage_text
from analysis.studies.tanh_data import PREPARED
from analysis.studies.tanh_study import (
    INPUTS_AND_TARGET,
    INPUTS_ONLY,
    RIVALS,
    TanhResults,
    run_tanh_study,
)
from analysis.text import brief, listed

LABELS = {
    "standard": "Standard",
    "minmax": "Min-max",
    "robust": "Robust",
    "power": "Power",
    INPUTS_ONLY: "tanh, inputs",
    INPUTS_AND_TARGET: "tanh, inputs and target",
}
TANH = (INPUTS_ONLY, INPUTS_AND_TARGET)
_MARKS = {"better": "▲ ", "worse": "▼ "}


@dataclass(frozen=True, eq=False)
class Case:
    title: str
    dataset: Dataset
    results: TanhResults
    published: Mapping[str, float]


def cases(shelf: Shelf) -> tuple[dict[str, Case], dict[str, UnavailableError]]:
    with (shelf.data / "published" / "tanh-study.csv").open(encoding="utf-8") as file:
        published = {row.pop("dataset"): row for row in csv.DictReader(file)}
    found, missing = {}, {}
    for name, prepare in PREPARED.items():
        try:
            dataset = prepare(shelf.path(name))
        except UnavailableError as error:
            missing[name] = error
            continue
        results = shelf.remember("tanh_study", [dataset], name, partial(run_tanh_study, dataset))
        figures = {scaler: float(value) for scaler, value in published[name].items()}
        found[name] = Case(shelf.specs[name].title, dataset, results, figures)
    return found, missing


def sections(shelf: Shelf) -> Sections:
    found, missing = cases(shelf)
    covers = coverage_text(len(found), [shelf.specs[name].title for name in missing])
    page: Sections = {
        "finding": [Callout(f"This chapter covers {covers}. {finding(list(found.values()))}")],
        "published": [_published_table(list(found.values()))],
        "conversion": _conversion(list(found.values())),
    }
    for name, error in missing.items():
        page[name] = [Callout(str(error), warning=True)]
    for name, case in found.items():
        page[name] = _case_blocks(name.replace("_", "-"), case)
    return page


def finding(found: list[Case]) -> str:
    gains = [row[t] for case in found for row in case.results.over_standard.values() for t in TANH]
    better, worse = (sum(gain.verdict == v for gain in gains) for v in ("better", "worse"))
    text = (
        f"In {len(gains)} fair comparisons with standard scaling, tanh scaling is better in "
        f"{better or 'none'} and worse in {worse or 'none'}."
    )
    if all(_constant_wins(case) for case in found):
        text += (
            " The published win comes from the way its error was converted: under that conversion "
            "a constant prediction also beats every honestly scored model."
        )
    return text


def _constant_wins(case: Case) -> bool:
    honest = min(min(row.values()) for row in case.results.rmse.values())
    return case.results.conversion.constant_published < honest


def _published_table(found: list[Case]) -> Table:
    scalers = (INPUTS_ONLY, *RIVALS)
    rows = [[case.title, *(amount(case.published[s]) for s in scalers)] for case in found]
    caption = "Published test RMSE, as the write-up reports it. These figures are not recomputed."
    return Table(
        "published", caption, ["Dataset", "tanh", *(LABELS[s] for s in RIVALS)], rows, "lrrrrr"
    )


def _conversion(found: list[Case]) -> list[Block]:
    bars = {
        case.title: {
            "tanh, published conversion": case.results.conversion.published,
            "A constant, published conversion": case.results.conversion.constant_published,
            "tanh, predictions inverted": case.results.rmse["linear"][INPUTS_AND_TARGET],
            "Standard scaling": case.results.rmse["linear"]["standard"],
            "A constant, scored honestly": case.results.conversion.constant,
        }
        for case in found
    }
    text = " ".join(
        f"On {title}, the published procedure reports {amount(claimed)} for tanh and "
        f"{amount(constant)} for a constant. Scored honestly, tanh gives {amount(honest)} and the "
        f"constant {amount(real)}."
        for title, (claimed, constant, honest, _, real) in (
            (t, v.values()) for t, v in bars.items()
        )
    )
    return [
        Figure(
            "conversion",
            "Mean test RMSE of least squares and of a constant over 20 splits. The hatched bars "
            "use the published conversion, and are not errors on the target’s scale.",
            "Bars of RMSE under the published conversion and under honest scoring.",
            _conversion_bars(bars, [case.dataset.unit for case in found]),
        ),
        Paragraph(text),
    ]


def _case_blocks(label: str, case: Case) -> list[Block]:
    results, dataset = case.results, case.dataset
    rows = [
        [model.capitalize()]
        + [
            _MARKS.get(results.over_standard[model][name].verdict, "") + amount(row[name])
            for name in LABELS
        ]
        for model, row in results.rmse.items()
    ]
    sentences = []
    for name, where in zip(TANH, ("the inputs only", "inputs and target"), strict=True):
        verdicts = {model: row[name].verdict for model, row in results.over_standard.items()}
        parts = [
            f"{verdict} for {listed(models)}"
            for verdict in ("better", "worse", "equivalent", "inconclusive")
            if (models := [model for model in verdicts if verdicts[model] == verdict])
        ]
        sentences.append(f"With tanh on {where}, the verdict is {'; '.join(parts)}.")
    cleaning = [
        replace(block, label=f"{label}-cleaning") if isinstance(block, Table) else block
        for block in data_sections.cleaning(dataset)
    ]
    return [
        *data_sections.source(dataset),
        *cleaning,
        Figure(
            f"{label}-columns",
            f"{case.title}: each numeric column before (grey) and after (purple) tanh scaling.",
            "Pairs of histograms of every numeric column, before and after tanh scaling.",
            _column_histograms(dataset),
        ),
        Table(
            f"{label}-scalers",
            f"{case.title}: mean test RMSE in {dataset.unit}. ▲ is better and ▼ worse than "
            "standard "
            f"scaling, by the paired interval. Forests have {results.budget.trees} trees and use "
            f"{results.budget.splits} splits; the other models use 20.",
            ["Model", *LABELS.values()],
            rows,
            "lrrrrrr",
        ),
        Paragraph(" ".join(sentences)),
    ]


@style.drawing
def _conversion_bars(bars: Mapping[str, Mapping[str, float]], units: list[str]) -> Canvas:
    figure, [both] = style.panels(1, len(bars), 2.1, sharey=True, squeeze=False)
    tanh, grey = style.colour("tanh"), style.colour("raw")
    for axes, (title, values), unit in zip(both, bars.items(), units, strict=True):
        inks = [tanh, "#aab3bb", tanh, grey, "#aab3bb"]
        drawn = axes.barh(range(len(values)), values.values(), 0.65, color=inks, edgecolor=inks)
        for bar in drawn[:2]:
            bar.set(facecolor="white", hatch="////")
        axes.bar_label(drawn, [amount(value) for value in values.values()], padding=3)
        axes.set(title=title, xlabel=f"RMSE ({unit})", xlim=(0, 1.3 * max(values.values())))
        style.compact(axes.xaxis, ticks=3)
        style.name_rows(axes, values)
    return figure


@style.drawing
def _column_histograms(dataset: Dataset) -> Canvas:
    names = [dataset.target, *(r.name for r in dataset.readers if r.kind == "number")]
    rows = -(-len(names) // 2)
    figure, grid = style.panels(rows, 4, 0.98 * rows)
    for name, (before, after) in zip(names, grid.reshape(-1, 2), strict=False):
        values = dataset.frame[name].dropna().to_numpy()
        scaled = np.tanh(values / np.abs(values).mean())
        before.set_title(style.label(name), fontsize=7.5)
        for axes, shown, ink in ((before, values, "raw"), (after, scaled, "tanh")):
            style.histogram(axes, shown, style.colour(ink), 30)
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
