"""The first two pages of a report, which a manager can read on their own."""

from analysis import figures
from analysis.comparison import Comparison
from analysis.evaluation.diagnostics import LEVEL, PARTS
from analysis.evaluation.ranking import MAX_TOTAL_BIAS
from analysis.evaluation.scores import CONSTANT
from analysis.models.candidates import BASELINE
from analysis.reporting import decision
from analysis.reporting.blocks import Block, Bullets, Callout, Figure, Heading, Paragraph, Table
from analysis.reporting.effects import CAVEAT, sentence
from analysis.text import about, share

EFFECTS, RISKS = 6, 3
# Ranges that hold less than this of some third of the predictions are a risk.
THIN = 0.83


def brief(result: Comparison) -> list[Block]:
    ranking, grave = result.ranking, decision.risks(result.findings)
    risks = [*grave, *_other_risks(result)][len(grave[:1]) : RISKS]
    return [
        Heading("The decision"),
        *(Callout(f"Read this first. {text}", warning=True) for text in grave[:1]),
        Callout(decision.decision(ranking, result.model_name)),
        Paragraph(decision.standing(ranking, result.model_name, result.boosted)),
        _misses(result),
        Heading(f"What drives {result.target}"),
        *_effects(result),
        Heading("How far to trust it"),
        *_trust(result),
        Heading("Risks"),
        Bullets(risks),
    ]


def _misses(result: Comparison) -> Table:
    rate = "rate" if "exposure" in result.dataset.weighing else "value"
    usual = decision.model_words(result.candidate(BASELINE), result.model_name)
    ways = {BASELINE: usual[0].upper() + usual[1:], CONSTANT: f"The same {rate} for every row"}
    ways = {result.recommended: "The recommended model"} | {
        n: ways[n] for n in ways if n != result.recommended
    }
    rows = [[way, *decision.miss(result.ranking, name)] for name, way in ways.items()]
    caption = (
        "The typical miss is the average distance between predicted and actual, on rows held back"
        " for testing."
    )
    return Table(
        ["Way to predict", "Typical miss", "Share of the average"],
        rows,
        [0],
        "misses",
        caption,
        "lrr",
    )


def _effects(result: Comparison) -> list[Block]:
    main = result.explain().effects.main(EFFECTS, each=2)
    return [
        Paragraph(
            f"The effects that matter most, with the range that each is likely to lie in. {CAVEAT}"
        ),
        Bullets([sentence(effect, result.dataset.unit) for effect in main]),
        Figure(
            "main-effects",
            "Dots are estimates, and lines their 95% intervals. A grey effect could be zero.",
            "Interval plot of the main effects.",
            figures.effects(result, count=EFFECTS).image,
        ),
    ]


def _trust(result: Comparison) -> list[Block]:
    checks, unit = result.diagnostics.to_frame([result.recommended]).iloc[0], result.dataset.unit
    low, _, high = (about(checks["width" + part], unit) for part in PARTS[1:])
    kind = {"order": "later rows than it was fitted to", "group": "groups that it had not seen"}
    text = (
        f"The model was tested on {kind.get(result.splits.kind, 'rows that it had not seen')}. Each"
        f" prediction comes with a range that should hold the actual value {LEVEL:.0%} of the time."
        f" In the tests, {share(checks['coverage'], 0)} did. The ranges were about {low} wide for"
        f" the lowest third of the predictions, and {high} for the highest."
    )
    if (total := result.ranking.scores.total_ratio(result.recommended)) is not None:
        text += f" The predictions added up to {share(total, 0)} of the actual total."
    caption = (
        "Left: each dot is a test row, and a perfect model would put them all on the line. Right:"
        " the bars should reach the dashed line."
    )
    alt = "Actual against predicted values, and the ranges’ coverage in three bands."
    return [Figure("accuracy", caption, alt, figures.accuracy(result).image), Paragraph(text)]


def _other_risks(result: Comparison) -> list[str]:
    """Those that no warning covers, gravest first. The last one holds for any table."""
    risks, pick, y, unit = [], result.recommended, result.dataset.y, result.dataset.unit
    if abs(bias := result.ranking.bias(pick)) > MAX_TOTAL_BIAS:
        risks.append(
            f"Do not add the predictions up for a budget: their total was {abs(bias):.0%} too"
            f" {'low' if bias < 0 else 'high'}."
        )
    held = result.diagnostics.to_frame([pick]).iloc[0][["coverage" + part for part in PARTS[1:]]]
    if held.min() < THIN:
        third = ("lowest", "middle", "highest")[held.argmin()]
        risks.append(
            f"The ranges are too narrow for the {third} third of the predictions, where they held"
            f" only {share(held.min(), 0)}."
        )
    if (
        (trees := result.boosted)
        and trees.gain.verdict == "better"
        and (trees.gain.percent or 0) >= 10
    ):
        risks.append(
            "The kind of model matters here. Boosted trees find patterns that this one misses, so"
            " use them if accuracy comes first."
        )
    explanation = result.explain()
    shown = {effect.step.input for effect in explanation.effects.main(EFFECTS, each=2)}
    risks += decision.risks([f for f in explanation.findings if shown & set(f.columns)])[:1]
    ends = " to ".join(about(end, unit, 3) for end in (y.min(), y.max()))
    return [
        *risks,
        (
            f"The model knows only cases like those in the table, where {result.target} ran from"
            f" {ends}. Check it again when conditions change."
        ),
    ]
