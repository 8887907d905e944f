"""The blocks that show a comparison's evidence. Chapters and one-file reports share them."""

from collections.abc import Sequence

from analysis.comparison import Comparison
from analysis.evaluation.diagnostics import LEVEL, PARTS, Diagnostics
from analysis.evaluation.verdicts import MARGIN, Gain
from analysis.figures import dataset as figures
from analysis.models.metrics import Metric
from analysis.reporting.blocks import Block, Download, Figure, Paragraph, Table
from analysis.reporting.formats.spreadsheet import to_csv
from analysis.reporting.numbers import amount, change, fixed, share, span
from analysis.reporting.sentences import interval_text


def lean(skew: float) -> str:
    if abs(skew) < 0.25:
        return "close to symmetric"
    strength = "strongly" if abs(skew) > 1 else "moderately" if abs(skew) > 0.5 else "slightly"
    return f"{strength} {'right' if skew > 0 else 'left'}-skewed"


def effect(gain: Gain, metric: str) -> str:
    """What a candidate does to an error, as the rest of a sentence."""
    metric = metric.upper()
    if gain.percent is None:
        return f"cannot lower {metric}, since raw fits perfectly"
    low, high = sorted(map(abs, gain.interval or (0, 0)))
    size = f"{abs(gain.percent):.1f}% (95% interval {low:.1f}% to {high:.1f}%)"
    match gain.verdict:
        case "better":
            return f"cuts {metric} by {size}"
        case "worse":
            return f"raises {metric} by {size}"
        case "equivalent":
            return f"leaves {metric} within {MARGIN:g}% of raw"
    detail = f"gain {change(gain.percent)}%, {interval_text(gain)}"
    return f"makes no clear difference to {metric} ({detail})"


def log_like(result: Comparison) -> str:
    """asinh stands in for log1p when the target has negative values."""
    return "log1p" if result.dataset.y.min() >= 0 else "asinh"


def shape(result: Comparison) -> list[Block]:
    name = log_like(result)
    before, after = map(result.diagnostics.skewness, ("raw", name))
    step = "log(1 + y)" if name == "log1p" else "asinh, which takes negative values,"
    return [
        Paragraph(
            f"The target is {lean(before)} (skewness {fixed(before)}). After {step} "
            f"it is {lean(after)} ({fixed(after)})."
        ),
        Figure(
            "histograms",
            "The target before and after the transform. The bars count all rows; skewness is that "
            "of the training rows, averaged over the splits.",
            f"Two histograms of the target: {lean(before)} before the transform and "
            f"{lean(after)} after it.",
            figures.histograms(result, name),
        ),
    ]


def scores_table(result: Comparison, rival: str) -> Table:
    rows = []
    for name in ("raw", rival):
        r2 = result.score(name, "r2")
        row = [name, f"{fixed(r2.mean, 3)} ± {fixed(r2.std, 3)}"]
        for metric in result.metrics:
            error, like = result.score(name, metric.name), result.score("raw", metric.name).mean
            row.append(f"{amount(error.mean, like)} ± {amount(error.std, like)}")
        rows.append(row)
    unit = f" Unit of the errors: {result.dataset.unit}." if result.dataset.unit else ""
    caption = f"Test scores, as mean ± standard deviation over {result.splits.count} splits.{unit}"
    return Table(
        "scores",
        caption,
        ["Model", "R²", *(m.label for m in result.metrics)],
        rows,
        "l".ljust(len(rows[0]), "r"),
    )


def splits_won(result: Comparison, rival: str, metric: str) -> int:
    return int((result.errors(rival, metric) < result.errors("raw", metric)).sum())


def paired(result: Comparison, rival: str) -> list[Block]:
    gains = {m.name: result.gain(rival, metric=m.name) for m in result.metrics}
    if gains["rmse"].percent is None:
        return [Paragraph("Raw fits perfectly, so there is no gain to measure.")]
    rows = [
        [
            metric.upper(),
            change(gain.percent, 2),
            span(gain.interval, 2),
            f"{splits_won(result, rival, metric)} of {result.splits.count}",
            gain.verdict,
        ]
        for metric, gain in gains.items()
    ]
    columns = ["Error", "Gain %", "95% interval", "Splits won", "Verdict"]
    return [
        Table("gains", f"The paired gain of {rival} over raw.", columns, rows, "lrrrl"),
        Figure(
            "gains",
            f"The gain of {rival} over raw on each split, with its mean (line) and 95% interval "
            "(band). Above zero, it beats raw.",
            f"Gains of {rival} on each split. The verdict is {gains['rmse'].verdict} for RMSE and "
            f"{gains['mae'].verdict} for MAE.",
            figures.paired_gains(result, rival),
        ),
    ]


def fits(result: Comparison, diagnostics: Diagnostics, rival: str | None) -> Figure:
    count = len(diagnostics.holdout.actual)
    drawn = f"{figures.DRAWN_POINTS:,} of " if count > figures.DRAWN_POINTS else ""
    names = ["raw", rival] if rival else ["raw"]
    return Figure(
        "fits",
        f"Actual values (top) and residuals, actual minus predicted (bottom), against the "
        f"prediction, for {drawn}the first split’s {count:,} test rows. A perfect model would lie "
        "on the lines.",
        f"Actual values and residuals against predictions for {' and '.join(names)}.",
        figures.fits(diagnostics.holdout, names, result.target, result.dataset.unit),
    )


def all_candidates(result: Comparison, metrics: Sequence[Metric]) -> list[Block]:
    if result.gain("raw", metric="rmse").percent is None or len(result.candidates) < 2:
        return []
    return [
        Figure(
            "candidates",
            "Every candidate’s gain over raw, with its 95% interval. Open dots use smearing, the "
            f"grey band is ±{MARGIN:g}%, and an arrowhead marks a loss that is off the scale.",
            f"Interval plot of {len(result.candidates)} candidates. The lowest "
            f"{result.metric.upper()} is that of {result.ranked[0]}.",
            figures.candidate_intervals(result, metrics),
        )
    ]


def explanation(result: Comparison, diagnostics: Diagnostics) -> list[Block]:
    profile = diagnostics.box_cox
    wanted = ("raw", log_like(result), result.candidates[result.recommended].base.name)
    names = [name for name in dict.fromkeys(wanted) if name in diagnostics.holdout.spread]
    spread = diagnostics.holdout.spread["raw"][1]
    sentences = []
    if len(spread) > 2 and spread[0] > 0 and result.gain("raw").percent is not None:
        sentences.append(
            f"On the raw scale, residuals at the highest predictions spread "
            f"{spread[-1] / spread[0]:.1f} times as widely as at the lowest."
        )
    if profile:
        low, high = profile.interval
        holds = [name for power, name in _POWERS.items() if low <= power <= high]
        sentences.append(
            f"Given the inputs, the likeliest Box-Cox power is λ = {fixed(profile.power)} (95% "
            f"interval {span(profile.interval, 2)}), "
            + (f"which is compatible with {' and '.join(holds)}." if holds else _NO_POWER)
            + " Likelihood seeks even, bell-shaped residuals, not the lowest error."
        )
    else:
        sentences.append("There is no Box-Cox profile: it needs a positive target and spare rows.")
    caption = (
        "The standard deviation of the test residuals, on the scale that each model "
        "fits, in bins of its prediction. A flat line is what the model assumes."
    )
    if profile:
        caption = f"Left: t{caption[1:]} Right: the Box-Cox profile on all rows, with its interval."
    return [
        Paragraph(" ".join(sentences)),
        Figure(
            "diagnostics",
            caption,
            "Residual spread against the prediction"
            + (", and the Box-Cox profile." if profile else "."),
            figures.spread_and_profile(diagnostics.holdout, names, profile, result.dataset.unit),
        ),
    ]


_POWERS = {0.0: "the log (0)", 0.5: "the square root (0.5)", 1.0: "the raw target (1)"}
_NO_POWER = "where 0 would be the log and 1 the raw target."


def intervals(result: Comparison, diagnostics: Diagnostics) -> list[Block]:
    checks = diagnostics.to_frame()
    # Smearing leaves the intervals alone, so each transform is listed once.
    shown = {c.base.name: checks.loc[name] for name, c in result.candidates.items()}
    like = checks["width"].max() / 3
    rows = [
        [name, *(f"{share(c['coverage' + p], 0)} · {amount(c['width' + p], like)}" for p in PARTS)]
        for name, c in shown.items()
    ]
    by_third = {name: c[["coverage" + part for part in PARTS[1:]]] for name, c in shown.items()}

    def worst_miss(name: str) -> float:
        return (by_third[name] - LEVEL).abs().max()

    def thirds(name: str) -> str:
        return f"{share(by_third[name].min(), 0)} to {share(by_third[name].max(), 0)}"

    evenest = min(shown, key=worst_miss)
    text = (
        f"A {LEVEL:.0%} prediction interval should hold {LEVEL:.0%} of new targets among small and "
        f"large predictions alike. Those of raw hold {share(shown['raw']['coverage'], 0)} "
        f"overall, and from {thirds('raw')} by third of the prediction. "
    )
    text += (
        "No other candidate is more even."
        if evenest == "raw"
        else f"The most even are those of {evenest}, from {thirds(evenest)}."
    )
    caption = (
        f"Coverage · mean width of {LEVEL:.0%} prediction intervals on the test rows of "
        f"{diagnostics.interval_splits} splits. Smearing does not change them."
    ).replace("of 1 splits", "of one split")
    columns = ["Candidate", "All rows", "Lowest third", "Middle third", "Highest third"]
    return [Paragraph(text), Table("intervals", caption, columns, rows, "lrrrr")]


def per_split_download(result: Comparison) -> Download:
    return Download("splits", "every candidate’s scores on each split", to_csv(result.per_split()))
