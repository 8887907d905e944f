"""The book's opening page: the answer, the headline figure and the decision guide."""

from analysis.reporting.blocks import Callout, Figure, Paragraph, Table
from analysis.reporting.numbers import fixed
from analysis.studies.corpus_study import LOG_LOG, PICK, SKEWNESS_RULE
from analysis.studies.pages import corpus_figures, tanh
from analysis.studies.pages.corpus import Corpus
from analysis.studies.shelf import BOTH as METRICS
from analysis.studies.shelf import Sections, Shelf


def sections(shelf: Shelf) -> Sections:
    found = Corpus.of(shelf)
    regrets = {m: {p: v.mean() for p, v in found.regrets(m).items()} for m in METRICS}
    rule = f"log if skewness > {SKEWNESS_RULE:g}"
    rule_helps = regrets["rmse"][rule] < regrets["rmse"]["always raw"]
    opening = "Skewness is some guide." if rule_helps else "Not just because it is skewed."
    answer = (
        f"{opening} {found.finding()} Testing the remedies on held-out rows and taking the winner "
        f"gives, on average, an RMSE {fixed(regrets['rmse'][PICK], 1)}% above that of the best "
        f"remedy in hindsight, against {fixed(regrets['rmse']['always raw'], 1)}% for never "
        f"transforming and {fixed(regrets['rmse'][rule], 1)}% for logging every skewed target."
    )
    return {
        "answer": [Callout(answer), Paragraph(found.qualification())],
        "smallest": f"{min(outcome.rows for outcome in found.outcomes):,}",
        "headline": [
            Figure(
                "headline",
                f"The gain from logging the target against its skewness, on {found.covers}, with "
                "the inputs left as they are. The skewness rule predicts gains to the right "
                "of the dotted line.",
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

    with_zeros = [outcome for outcome in found.logged if outcome.zeros]

    def on_zeros(name: str) -> str:
        verdicts = [o.candidates["rmse_verdict"].get(name) for o in with_zeros]
        return (
            f"{name} beats raw on {verdicts.count('better')} and loses on {verdicts.count('worse')}"
        )

    def top_third(name: str) -> str:
        shares = [o.intervals.loc[name, "coverage_high"] for o in found.logged]
        return f"{sum(shares) / len(shares):.0%}"

    rows = [
        ["You need means or totals", *fallback("rmse")],
        ["You need a typical case", *fallback("mae")],
        [
            "The inputs are skewed too",
            "Compare again with them logged, and keep the lowest error of the two runs.",
            f"By MAE, logging both is {found.record('mae', LOG_LOG)} of {len(found.skewed)} skewed "
            f"targets; logging the target alone, {found.record('mae')}.",
        ],
        [
            "The target has zeros",
            "Do not reach for log(1 + y) to get means. Poisson regression takes zeros as they are.",
            f"By RMSE, of {len(with_zeros)} such targets {on_zeros('log1p')}; "
            f"{on_zeros('poisson')}.",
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
