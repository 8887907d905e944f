"""A book's datasets side by side."""

from collections.abc import Callable, Sequence

import numpy as np

from analysis.evaluation.verdicts import Gain
from analysis.figures.heatmap import gain_heatmap
from analysis.models.candidates import catalogue
from analysis.reporting.blocks import Block, Callout, Figure, Paragraph, Table
from analysis.reporting.numbers import NONE, fixed, gain_with_interval
from analysis.studies.pages import summary_figures as figures
from analysis.studies.shelf import BOTH as METRICS
from analysis.studies.shelf import Entry, Sections, Shelf, coverage_text
from analysis.text import counted, listed


def sections(shelf: Shelf) -> Sections:
    entries, missing = shelf.entries()
    logged = [entry for entry in entries if log_gain(entry, "rmse").percent is not None]
    left_out = [entry.title for entry in entries if entry not in logged]
    covers = f"This summary covers {coverage_text(len(entries), missing)}."
    if left_out:
        covers += f" The log has no gain to show for {listed(left_out)}."
    page: Sections = {
        "finding": [Callout(f"{covers} {_tally(logged)}".strip())],
        "picks": [_picks_table(entries), *_candidate_heatmaps(entries)] if entries else [],
    }
    builders: dict[str, Callable[[Sequence[Entry]], list[Block]]] = {
        "winners": _winners,
        "overview": _overview,
        "trend": _trend,
        "heatmap": _log_heatmap,
        "shift": _shift,
    }
    return page | {name: build(logged) if logged else [] for name, build in builders.items()}


def log_gain(entry: Entry, metric: str) -> Gain:
    ran = "log1p" in entry.full.candidates
    return entry.full.gain("log1p", metric=metric) if ran else Gain(None, None, "inconclusive")


def skew_of(entry: Entry) -> float:
    return entry.full.diagnostics.skewness()


def titles_with(entries: Sequence[Entry], metric: str, *verdicts: str) -> list[str]:
    return [entry.title for entry in entries if log_gain(entry, metric).verdict in verdicts]


def _tally(entries: Sequence[Entry]) -> str:
    def named(metric: str, verdict: str) -> str:
        titles = titles_with(entries, metric, verdict)
        return f"{len(titles)} ({listed(titles)})" if titles else "none"

    return " ".join(
        f"By {metric.upper()}, the log is better on {named(metric, 'better')} and worse on "
        f"{named(metric, 'worse')}."
        for metric in (METRICS if entries else ())
    )


def _winners(entries: Sequence[Entry]) -> list[Block]:
    rows = []
    for entry in entries:
        raw, log = (entry.full.score(name, "r2") for name in ("raw", "log1p"))
        row = [entry.title, fixed(skew_of(entry)), "log" if log.mean > raw.mean else "raw"]
        for metric in METRICS:
            gain = log_gain(entry, metric)
            row += ["log" if (gain.percent or 0) > 0 else "raw", gain.verdict]
        rows.append(row)
    columns = ["Dataset", "Skewness", "R² winner", "RMSE winner", "Verdict on log", "MAE winner"]
    caption = "The model with the better mean score, beside the verdict that its interval supports."
    unproven = sum(len(titles_with(entries, m, "equivalent", "inconclusive")) for m in METRICS)
    return [
        Table("winners", caption, [*columns, "Verdict on log"], rows, "lrlllll"),
        Paragraph(
            f"Of these {2 * len(entries)} wins on RMSE and MAE, {unproven} "
            f"{'is' if unproven == 1 else 'are'} too small or too uncertain to count."
        ),
    ]


def _overview(entries: Sequence[Entry]) -> list[Block]:
    ordered = sorted(entries, key=skew_of, reverse=True)
    names = [f"{entry.title[:30]} ({fixed(skew_of(entry))})" for entry in ordered]
    gains = {metric: [log_gain(entry, metric) for entry in ordered] for metric in METRICS}
    return [
        Figure(
            "overview",
            "The gain from the log, with its 95% interval. Datasets are in order of skewness, "
            "which is given in brackets.",
            "Interval plot of the log’s gain in RMSE and MAE for each dataset.",
            figures.overview(names, gains),
        )
    ]


def _points(entries: Sequence[Entry], metric: str) -> tuple[np.ndarray, np.ndarray]:
    gains = [log_gain(entry, metric).percent for entry in entries]
    return np.array([skew_of(entry) for entry in entries]), np.array(gains, dtype=float)


def trend_line(entries: Sequence[Entry], metric: str) -> tuple[float, float, float] | None:
    """Slope, intercept and the slope's 95% half-width; None with too few datasets."""
    from scipy.special import stdtrit

    skews, gains = _points(entries, metric)
    if len(entries) < 3 or np.ptp(skews) == 0:
        return None
    (slope, intercept), covariance = np.polyfit(skews, gains, 1, cov=True)
    return slope, intercept, stdtrit(len(entries) - 2, 0.975) * np.sqrt(covariance[0, 0])


def _trend(entries: Sequence[Entry]) -> list[Block]:
    series = {
        metric: (*_points(entries, metric), trend_line(entries, metric)) for metric in METRICS
    }
    return [
        Figure(
            "trend",
            "Error reduction from the log against the skewness of the target, with a "
            "least-squares line.",
            "Two scatter plots of the log’s gain against skewness, for RMSE and for MAE.",
            figures.trend([entry.title for entry in entries], series),
        )
    ]


def _log_heatmap(entries: Sequence[Entry]) -> list[Block]:
    gains = np.column_stack([_points(entries, metric)[1] for metric in METRICS])
    return [
        Figure(
            "heatmap",
            "Percentage improvement from the log. Blue is a gain and orange a loss.",
            "Heatmap of the log’s percentage gain by dataset and error measure.",
            gain_heatmap(gains, [entry.title for entry in entries], ["RMSE", "MAE"]),
        )
    ]


def _shift(entries: Sequence[Entry]) -> list[Block]:
    shapes = [(skew_of(e), e.full.diagnostics.skewness("log1p")) for e in entries]
    nearer = sum(abs(after) < abs(before) for before, after in shapes)
    return [
        Paragraph(
            f"The log brings {nearer} of the {counted(len(shapes), 'target')} nearer to symmetry."
        ),
        Figure(
            "shift",
            "Skewness of the target before and after log(1 + y).",
            "Horizontal bars of each target’s skewness before and after the log.",
            figures.shift([e.title for e in entries], shapes),
        ),
    ]


def _picks_table(entries: Sequence[Entry]) -> Table:
    rows = []
    for entry in entries:
        row = [entry.title]
        for metric, result in ((metric, entry.by_metric[metric]) for metric in METRICS):
            name = result.recommended
            row += [
                name,
                NONE if name == "raw" else gain_with_interval(result.gain(name, metric=metric)),
            ]
        rows.append(row)
    columns = ["Dataset", "For means", "RMSE gain %", "For typical cases", "MAE gain %"]
    return Table(
        "picks",
        "The recommendations, with their gains over raw and 95% intervals.",
        columns,
        rows,
        "llrlr",
    )


def _candidate_heatmaps(entries: Sequence[Entry]) -> list[Block]:
    names = [
        n for n in list(catalogue())[1:] if any(n in entry.full.candidates for entry in entries)
    ]

    def gain(entry: Entry, name: str, metric: str) -> float | None:
        return (
            entry.full.gain(name, metric=metric).percent if name in entry.full.candidates else None
        )

    return [
        Figure(
            f"candidates-{metric}",
            f"Every candidate’s gain in {metric.upper()} over raw, in percent. A dash marks one "
            "that does not apply.",
            f"Heatmap of {metric.upper()} gains by dataset and candidate.",
            gain_heatmap(
                np.array(
                    [[gain(entry, name, metric) for name in names] for entry in entries], float
                ),
                [entry.title for entry in entries],
                names,
            ),
        )
        for metric in (METRICS if names else ())
    ]
