"""The book's opening page: the answer, the headline figure and the decision guide."""

from analysis.options import METRICS
from analysis.reporting.blocks import Callout, Figure, Paragraph, Table
from analysis.reporting.numbers import fixed
from analysis.studies.corpus_study import PICK, SKEWNESS_RULE
from analysis.studies.pages import corpus_figures, tanh
from analysis.studies.pages.corpus import Corpus
from analysis.studies.shelf import Sections, Shelf


def sections(shelf: Shelf) -> Sections:
    found = Corpus.of(shelf)
    regrets = {m: {p: v.mean() for p, v in found.regrets(m).items()} for m in METRICS}
    rule = f"log if skewness > {SKEWNESS_RULE:g}"
    rule_helps = regrets["rmse"][rule] < regrets["rmse"]["always raw"]
    opening = "Skewness is some guide." if rule_helps else "Not because it is skewed."
    answer = (
        f"{opening} {found.finding()} Logging whenever skewness is above {SKEWNESS_RULE:g} gives "
        f"an RMSE {fixed(regrets['rmse'][rule], 1)}% above that of the best remedy, on average; "
        f"never transforming, {fixed(regrets['rmse']['always raw'], 1)}%; testing the remedies on "
        f"held-out rows and taking the winner, {fixed(regrets['rmse'][PICK], 1)}%."
    )
    return {
        "answer": [Callout(answer)],
        "headline": [
            Figure(
                "headline",
                f"The gain from logging the target against its skewness, on {found.covers}. The "
                "skewness rule predicts gains to the right of the dotted line.",
                "Two scatter plots of the gain from logging the target against its skewness, with "
                "each dataset marked as better, worse or unclear.",
                corpus_figures.predictors([{m: found.points("skewness", m) for m in METRICS}]),
            )
        ],
        "tanh": [Paragraph(tanh.finding(list(tanh.cases(shelf)[0].values())))],
        "guide": [_guide(found, regrets)],
    }


def _guide(found: Corpus, regrets: dict[str, dict[str, float]]) -> Table:
    def fallback(metric: str) -> list[str]:
        means = regrets[metric]
        best = min((policy for policy in means if policy != PICK), key=means.__getitem__)
        return [
            f"Compare by {metric.upper()}. If you cannot, the best rule of thumb is “{best}”.",
            f"Comparing loses {fixed(means[PICK], 1)}% to the best remedy; that rule "
            f"{fixed(means[best], 1)}%.",
        ]

    plain, logged = (found.skewed_counts("rmse", flag) for flag in (False, True))
    zeros = [o.candidates["log1p"].gains["rmse"].verdict for o in found.logged if o.zeros]

    def top_third(name: str) -> str:
        shares = [o.intervals[name].by_third[-1].share for o in found.logged]
        return f"{sum(shares) / len(shares):.0%}"

    rows = [
        ["You need means or totals", *fallback("rmse")],
        ["You need a typical case", *fallback("mae")],
        [
            "The inputs are skewed too",
            "Try logging them along with the target.",
            f"On skewed targets, the log’s RMSE record goes from {plain['better']} wins and "
            f"{plain['worse']} losses to {logged['better']} and {logged['worse']}.",
        ],
        [
            "The target has zeros",
            "Put Poisson regression in the comparison: it takes zeros as they are.",
            f"By RMSE, log1p is better on {zeros.count('better')} of {len(zeros)} such targets and "
            f"worse on {zeros.count('worse')}.",
        ],
        [
            "You need a range",
            "Check coverage among the large predictions, not only overall.",
            f"In the highest third, 90% intervals cover {top_third('raw')} for raw, "
            f"{top_third('sqrt')} for sqrt and {top_third('log1p')} for log1p.",
        ],
    ]
    caption = f"A decision guide, with its evidence from {found.covers}."
    return Table("guide", caption, ["If", "Then", "Evidence"], rows, "lll")
