"""The verdict, the ranked table and the notes: all that the terminal shows."""

from analysis.evaluation.comparison import Comparison
from analysis.evaluation.sentences import verdict_sentences
from analysis.evaluation.splits import TEST_SHARE
from analysis.reporting.blocks import Block, Bullets, Callout, Heading, Paragraph, Table
from analysis.reporting.numbers import NONE, amount, change, share, span
from analysis.text import counted, listed, names, quoted


def verdict_blocks(result: Comparison) -> list[Block]:
    blocks: list[Block] = [*answer(result), ranked_table(result), Paragraph(splits_text(result))]
    notes = [inputs_text(result), *result.dataset.notes, *result.advice, *skipped_notes(result)]
    return [*blocks, Heading("Notes"), Bullets(notes)]


def answer(result: Comparison) -> list[Block]:
    sentences = verdict_sentences(result)[len(result.warnings) :]
    return [
        *(Callout(text, warning=True) for text in result.warnings),
        Callout(" ".join(sentences)),
    ]


def ranked_table(result: Comparison) -> Table:
    first, second = ("rmse", "mae") if result.metric == "rmse" else ("mae", "rmse")
    worst = {m: max(c.errors[m].mean for c in result.candidates.values()) for m in (first, second)}
    raw = result.candidates["raw"]
    perfect = raw.gains[first].percent is None
    like = {m: worst[m] if perfect else raw.errors[m].mean for m in worst}
    rows = []
    for name in result.ranked:
        candidate = result.candidates[name]
        gain, other = candidate.gains[first], candidate.gains[second]
        rows.append(
            [
                name,
                amount(candidate.errors[first].mean, like[first]),
                NONE if name == "raw" else change(gain.percent),
                NONE if name == "raw" else span(gain.interval),
                gain.verdict,
                amount(candidate.errors[second].mean, like[second]),
                NONE if name == "raw" else change(other.percent),
                share(candidate.total_ratio, 0),
                share(candidate.clipped),
            ]
        )
    columns = ["Candidate", first.upper(), "Gain %", "95% interval", "Verdict", second.upper()]
    return Table(
        "ranking",
        f"Candidates by mean test {first.upper()}, with the recommended one marked. Gain is the "
        "error saved against raw. Total is predicted over actual. Clipped is the share of "
        "predictions that were capped.",
        [*columns, "Gain %", "Total", "Clipped"],
        rows,
        "lrrrlrrrr",
        result.ranked.index(result.recommended),
    )


def inputs_text(result: Comparison) -> str:
    inputs = result.dataset.inputs
    return (
        f"Predicted {quoted(result.target)} on {counted(result.dataset.rows, 'row')} from "
        f"{counted(len(inputs), 'input')}: {names(inputs, 20)}."
    )


def skipped_notes(result: Comparison) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in result.skipped.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"Skipped {listed(skipped)}: {reason}." for reason, skipped in by_reason.items()]


def splits_text(result: Comparison) -> str:
    """Which splits were used, and how far the intervals can be trusted for them."""
    splits, splitter = result.splits, result.dataset.splitter
    column = quoted(splitter.name) if splitter else ""
    if splits.kind == "order":
        return (
            f"Scores come from {splits.count} expanding windows in order of {column}: each trains "
            "on the past and tests on what follows. The intervals were derived for random splits, "
            "so here they are a rough guide: they are too narrow if errors run in streaks, and "
            "they do not cover a future unlike the past."
        )
    if splits.kind == "group":
        groups = len(set(splits.structure.groups.tolist()))  # type: ignore[union-attr]
        return (
            f"Scores come from {splits.count} random splits of the {groups:,} groups in {column}, "
            f"each testing on {TEST_SHARE:.0%} of the groups. The intervals assume that groups are "
            "independent, and are only approximate when groups are few or very unequal in size."
        )
    together = " Identical rows stay together." if splits.kind == "distinct" else ""
    return (
        f"Scores come from {splits.count} random splits, each testing on {TEST_SHARE:.0%} of the "
        f"rows.{together} The intervals allow for the overlap between splits and assume "
        "independent rows; for repeated subjects or time series use --group or --order-by."
    )
