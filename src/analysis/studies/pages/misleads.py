"""The chapter on why the log misleads."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure as Canvas

from analysis.figures import style
from analysis.figures.dataset import interval_rows
from analysis.reporting.blocks import Block, Callout, Figure, Paragraph, Table
from analysis.reporting.numbers import change, fixed, gain_with_interval, share
from analysis.studies import experiments
from analysis.studies.experiments import SHOWN, UNIT_FACTORS, Simulation
from analysis.studies.shelf import LOG_STUDY, Entry, Sections, Shelf, coverage_text
from analysis.text import listed

PROCESSES = ("additive", "multiplicative")


def sections(shelf: Shelf) -> Sections:
    entries, missing = shelf.entries(LOG_STUDY)
    covers = coverage_text(len(entries), missing)
    entries = [entry for entry in entries if set(SHOWN) <= set(entry.full.candidates)]
    levels = experiments.SKEWNESS_LEVELS
    simulations = [
        experiments.simulate(process, level) for level in levels for process in PROCESSES
    ]
    gains = {
        p: [s.result.gain("log").percent or 0 for s in simulations if s.process == p]
        for p in PROCESSES
    }
    additive, multiplicative = (
        f"{change(min(g), 0)}% to {change(max(g), 0)}%" for g in gains.values()
    )
    contrast = (
        f"On simulated targets of equal skewness, the log’s gain in RMSE runs from {additive} when "
        f"the effects add, and from {multiplicative} when they multiply."
    )
    return {
        "finding": [Callout(f"{contrast} The real examples cover {covers}.")],
        "simulated_rows": f"{experiments.SIMULATED_ROWS:,}",
        "simulation": _simulation(simulations),
        "totals": _totals(entries),
        "smearing": _smearing(entries),
        "glm": _glm(entries),
        "median": _median(entries),
        "units": _units(entries),
    }


def _simulation(simulations: Sequence[Simulation]) -> list[Block]:
    rows = [
        [s.process.capitalize(), fixed(s.skewness, 1), fixed(s.power)]
        + [change(s.result.gain(name).percent) for name in SHOWN]
        for s in simulations
    ]
    middle = len(simulations) // 2
    return [
        Figure(
            "simulation",
            "Simulated data. Two targets with the same skewness (top), and the gain in RMSE over "
            "raw that three remedies bring to each (bottom).",
            "Histograms of two equally skewed simulated targets, and the gains of three remedies.",
            _simulation_figure(simulations[middle - 1 : middle + 1]),
        ),
        Table(
            "simulation",
            "Simulated data. The gain in RMSE over raw, in percent, at three levels of skewness.",
            ["Process", "Skewness", "Box-Cox λ", *SHOWN],
            rows,
            "lrrrrr",
        ),
    ]


def _totals(entries: Sequence[Entry]) -> list[Block]:
    names = ("raw", *SHOWN)
    ratios = {
        e.title: {n: e.full.ranking.scores.total_ratio(n) or 0 for n in names} for e in entries
    }
    lowest = min(ratios, key=lambda title: ratios[title]["log"])
    short = sum(row["log"] < 1 for row in ratios.values())
    return [
        Paragraph(
            f"The log’s predictions fall short of the actual total on {short} of {len(entries)} "
            f"datasets. The lowest is {lowest}, at {share(ratios[lowest]['log'])}."
        ),
        Table(
            "totals",
            "Predicted total as a share of the actual total, on test rows.",
            ["Dataset", *names],
            [[title, *map(share, row.values())] for title, row in ratios.items()],
            "lrrrr",
        ),
    ]


def _smearing(entries: Sequence[Entry]) -> list[Block]:
    gains = {e.title: e.full.gain("log+smearing", over="log", metric="rmse") for e in entries}
    helped, hurt = ([t for t in gains if gains[t].verdict == v] for v in ("better", "worse"))
    worst = min(entries, key=lambda entry: gains[entry.title].percent or 0)
    best = max(
        entries, key=lambda entry: entry.full.gain("log+smearing", metric="rmse").percent or 0
    )
    fifths = {entry.title: experiments.smearing_by_fifth(entry.full) for entry in (best, worst)}
    factor, needed = fifths[worst.title]
    return [
        Paragraph(
            "Against the plain log, smearing clearly lowers RMSE on "
            f"{listed(helped) or 'none of the datasets'} "
            f"and clearly raises it on {listed(hurt) or 'none'}. It does worst on {worst.title}, "
            f"where its gain over the log is {change(gains[worst.title].percent)}%. There it "
            f"multiplies every prediction by {fixed(factor)}, while the highest fifth of the "
            f"predictions, which weighs most in RMSE, needs {fixed(needed[-1])}."
        ),
        Figure(
            "smearing",
            "The multiplier that would make each fifth of the log model’s predictions add up to "
            "its actual total (dots), and the single one that smearing applies (dashed). Fitted on "
            "all rows, before any cap.",
            "The correction needed in each fifth of the predictions, for two datasets.",
            _smearing_figure(fifths),
        ),
    ]


def _glm(entries: Sequence[Entry]) -> list[Block]:
    names = (*SHOWN, "gamma")
    rows = [
        [e.title, *(change(e.full.gain(n, metric="rmse").percent) for n in names)] for e in entries
    ]
    verdicts = [entry.full.gain("poisson", over="log", metric="rmse").verdict for entry in entries]
    return [
        Paragraph(
            "By RMSE, Poisson regression is clearly better than the log on "
            f"{verdicts.count('better')} "
            f"of the {len(entries)} datasets, and clearly worse on "
            f"{verdicts.count('worse') or 'none'}."
        ),
        Table("glm", "The gain in RMSE over raw, in percent.", ["Dataset", *names], rows, "lrrrr"),
    ]


def _median(entries: Sequence[Entry]) -> list[Block]:
    rows, shares = [], []
    for entry in entries:
        log, median = (entry.full.gain(name) for name in ("log1p", "median"))
        over = entry.full.gain("log1p", over="median")
        rows.append(
            [
                entry.title,
                change(log.percent),
                change(median.percent),
                gain_with_interval(over),
                over.verdict,
            ]
        )
        if log.verdict == "better":
            part = (median.percent or 0) / (log.percent or 1)
            shares.append(f"{share(part, 0)} on {entry.title}")
    text = (
        "Where the log has a clear gain in MAE, the share of that gain that median regression "
        f"gets, with no transform at all, is {listed(shares)}."
        if shares
        else "The log has no clear gain in MAE on these datasets."
    )
    columns = ["Dataset", "log1p over raw", "median over raw", "log1p over median", "Verdict"]
    caption = "Gains in MAE, in percent. The verdict is on log1p against median regression."
    return [Paragraph(text), Table("median", caption, columns, rows, "lrrrl")]


def _units(entries: Sequence[Entry]) -> list[Block]:
    by_gain = sorted(
        entries, key=lambda entry: entry.full.gain("log1p", metric="rmse").percent or 0
    )
    curves = {e.title: experiments.gains_by_unit(e.full) for e in (by_gain[-1], by_gain[0])}
    own, thousandths = (int(np.argmin(abs(np.log10(UNIT_FACTORS) - power))) for power in (0, -3))
    text = " ".join(
        f"On {title}, the RMSE gain of log1p is {change(curve[own])}% in the target’s own unit, "
        f"{change(curve[thousandths])}% in thousands of it and "
        f"{change(curve[thousandths - 3])}% in millions."
        for title, curve in curves.items()
    )
    return [
        Paragraph(text),
        Figure(
            "units",
            "The RMSE gain of log1p when nothing changes but the unit of the target.",
            "Two curves of the gain of log1p against the factor by which the target is multiplied.",
            _units_figure(curves),
        ),
    ]


@style.drawing
def _simulation_figure(pair: Sequence[Simulation]) -> Canvas:
    figure, grid = style.panels(2, 2, 3.4, height_ratios=[1.7, 1])
    grid[1, 0].sharex(grid[1, 1])
    for (top, bottom), simulation in zip(grid.T, pair, strict=True):
        style.histogram(top, simulation.result.dataset.y, style.colour("raw"))
        top.set_title(
            f"{simulation.process.capitalize()}: skewness {fixed(simulation.skewness, 1)}"
        )
        top.set(xlabel="Simulated target", ylabel="Rows")
        interval_rows(bottom, [(name, simulation.result.gain(name)) for name in SHOWN], clip=False)
        style.name_rows(bottom, SHOWN)
        bottom.set_xlabel("Gain in RMSE over raw (%)")
    return figure


@style.drawing
def _smearing_figure(fifths: Mapping[str, tuple[float, np.ndarray]]) -> Canvas:
    figure, [both] = style.panels(1, len(fifths), 2.2, sharey=True, squeeze=False)
    for axes, (title, (factor, needed)) in zip(both, fifths.items(), strict=True):
        axes.axhline(1, color=style.FAINT, linewidth=1.5)
        axes.axhline(factor, color=style.INK, linestyle="--", linewidth=0.8)
        axes.plot(range(1, 6), needed, "o-", color=style.colour("log"))
        axes.set(title=title, xlabel="Fifth of the predictions, low to high", xticks=range(1, 6))
    both[0].set_ylabel("Multiplier")
    return figure


@style.drawing
def _units_figure(curves: Mapping[str, np.ndarray]) -> Canvas:
    figure, axes = style.panels(1, 1, 2.4)
    powers = np.log10(UNIT_FACTORS)
    axes.axhline(0, color=style.FAINT, linewidth=1.5)
    for (title, curve), marker in zip(curves.items(), ("o-", "s--"), strict=False):
        axes.plot(powers, curve, marker, color=style.colour("log1p"), markersize=3.5, linewidth=1)
        axes.annotate(
            title, (powers[-1], curve[-1]), (6, 0), textcoords="offset points", va="center"
        )
    axes.set_xticks(
        [-6, -3, 0, 3], ["in millions", "in thousands", "as published", "in thousandths"]
    )
    axes.set(xlabel="Unit of the target", ylabel="Gain in RMSE over raw (%)", xlim=(-7.4, 4.5))
    return figure
