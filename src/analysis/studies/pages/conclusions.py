"""The log study's conclusions, judged against the summary's datasets."""

from collections.abc import Sequence

from analysis.reporting.blocks import Block, Paragraph, Table
from analysis.reporting.numbers import amount, change, fixed, gain_with_interval
from analysis.sections.results import effect
from analysis.studies.experiments import OBESE_BMI, raw_effects, with_obese_smokers
from analysis.studies.pages.summary import log_gain, skew_of, titles_with, trend_line
from analysis.studies.shelf import BOTH as METRICS
from analysis.studies.shelf import Entry, Sections, Shelf
from analysis.text import counted, listed

STRONG, SYMMETRIC = 1.0, 0.5


def sections(shelf: Shelf) -> Sections:
    entries = [e for e in shelf.entries()[0] if log_gain(e, "rmse").percent is not None]
    return {
        "only_when_skewed": _only_when_skewed(entries),
        "hurts_when_symmetric": _hurts_when_symmetric(entries),
        "grows_with_skewness": _grows_with_skewness(entries),
        "obese": str(OBESE_BMI),
        "insurance": _insurance(shelf.entry("insurance")),
    }


def _judged(supported: bool, contradicted: bool) -> str:
    if not supported and not contradicted:
        return "These datasets cannot settle it."
    if supported and contradicted:
        return "It holds in part."
    return "It holds here." if supported else "It does not hold here."


def _only_when_skewed(entries: Sequence[Entry]) -> list[Block]:
    strong = [entry for entry in entries if skew_of(entry) > STRONG]
    others = [entry for entry in entries if entry not in strong]
    pays = {metric: titles_with(strong, metric, "better") for metric in METRICS}
    elsewhere = {metric: titles_with(others, metric, "better") for metric in METRICS}
    text = [_judged(any(pays.values()), any(elsewhere.values()))]
    for metric in METRICS:
        named = f" ({listed(elsewhere[metric])})" if elsewhere[metric] else ""
        text.append(
            f"By {metric.upper()} the log is better on {len(pays[metric])} of the "
            f"{counted(len(strong), 'target')} with skewness above {STRONG:g}, and on "
            f"{len(elsewhere[metric])} of the other {len(others)}{named}."
        )
    if hurt := titles_with(strong, "rmse", "worse"):
        text.append(f"Strong skew is no guarantee either: the log raises RMSE on {listed(hurt)}.")
    return [Paragraph(" ".join(text))]


def _hurts_when_symmetric(entries: Sequence[Entry]) -> list[Block]:
    level = [entry for entry in entries if skew_of(entry) < SYMMETRIC]
    hurt = titles_with(level, "rmse", "worse")
    text = [
        _judged(bool(hurt), len(hurt) < len(level)),
        f"Skewness is under {SYMMETRIC:g} for {counted(len(level), 'target')}.",
    ]
    for entry in level:
        gain = log_gain(entry, "rmse")
        text.append(
            f"On {entry.title} the log’s RMSE gain is {change(gain.percent)}%: {gain.verdict}."
        )
    return [Paragraph(" ".join(text))]


def _grows_with_skewness(entries: Sequence[Entry]) -> list[Block]:
    lines = {metric: line for metric in METRICS if (line := trend_line(entries, metric))}
    rising = [slope - half > 0 for slope, _, half in lines.values()]
    falling = [slope + half < 0 for slope, _, half in lines.values()]
    text = [_judged(any(rising), any(falling))]
    for metric, (slope, _, half) in lines.items():
        text.append(
            f"For {metric.upper()} the fitted line changes by {change(slope)} points of gain per "
            f"unit of skewness, with a 95% interval of {fixed(slope - half, 1)} to "
            f"{fixed(slope + half, 1)}."
        )
    return [Paragraph(" ".join(text))]


def _insurance(entry: Entry) -> list[Block]:
    plain, wider = entry.full, with_obese_smokers(entry.full)
    rows = []
    for inputs, result in (("As in the study", plain), ("With smoker × obesity", wider)):
        errors = [amount(result.score(name, "rmse").mean) for name in ("raw", "log1p")]
        gains = (gain_with_interval(result.gain("log1p", metric=m)) for m in METRICS)
        rows.append([inputs, *errors, *gains])
    columns = ["Inputs", "Raw RMSE", "Log RMSE", "Log’s RMSE gain %", "Log’s MAE gain %"]
    caption = "Insurance, without and with a smoker × obesity term. Errors are in USD."

    flat, split = raw_effects(plain)["smoker"], raw_effects(wider)
    lean, obese = split["smoker"], split["smoker"] + split["smoker × obesity"]
    before, after = (result.errors("raw", "rmse").mean() for result in (plain, wider))
    saved, gain = 100 * (1 - after / before), wider.gain("log1p", metric="rmse")
    surcharge = "is not flat" if saved > 5 else "is close to flat"
    scale = {"worse": "The raw scale", "better": "The log scale"}.get(gain.verdict, "Neither scale")
    return [
        Table("insurance", caption, columns, rows, "lrrrr"),
        Paragraph(
            f"The surcharge {surcharge}. The study’s model puts it at {amount(flat)} USD for every "
            f"smoker; with the new term it is {amount(lean)} USD for smokers who are not obese and "
            f"{amount(obese)} USD for those who are, and the raw model’s RMSE changes by "
            f"{change(-saved)}%. With the term in both models, the log {effect(gain, 'rmse')}. "
            f"{scale} is then the better one for these effects."
        ),
    ]
