"""The chapter that tests the skewness rule on the corpus."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.evaluation.diagnostics import LEVEL
from analysis.evaluation.verdicts import Gain, Verdict
from analysis.models.candidates import CANDIDATES, SMEARING
from analysis.options import METRICS
from analysis.reporting.blocks import Block, Callout, Download, Figure, Paragraph, Table
from analysis.reporting.figures.heatmap import gain_heatmap
from analysis.reporting.formats.spreadsheet import to_csv
from analysis.reporting.numbers import NONE, fixed, share, span
from analysis.studies import corpus_study
from analysis.studies.corpus_data import Member, corpus
from analysis.studies.corpus_study import PICK, SKEWNESS_RULE, Estimate, Outcome, bootstrap
from analysis.studies.pages import corpus_figures as figures
from analysis.studies.shelf import Sections, Shelf, coverage_text
from analysis.text import counted, listed

VERDICTS: tuple[Verdict, ...] = ("better", "equivalent", "inconclusive", "worse")
COVERAGE_BAND = (0.85, 0.95)


@dataclass(frozen=True, eq=False)
class Corpus:
    members: list[Member]
    outcomes: list[Outcome]
    covers: str

    @classmethod
    def of(cls, shelf: Shelf) -> "Corpus":
        members, missing = corpus(shelf)
        datasets = [member.dataset for member in members]
        outcomes = shelf.remember(
            "corpus_study", datasets, "", lambda: corpus_study.study_all(datasets)
        )
        return cls(members, outcomes, coverage_text(len(members), missing))

    @property
    def logged(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if "log1p" in outcome.candidates]

    @property
    def skewed(self) -> list[Outcome]:
        return [outcome for outcome in self.logged if outcome.skewness > SKEWNESS_RULE]

    def points(self, predictor: str, metric: str) -> figures.Points:
        """The log's gain against "skewness" or "power", where both exist."""
        known = [outcome for outcome in self.logged if getattr(outcome, predictor) is not None]
        return figures.Points(
            np.array([getattr(outcome, predictor) for outcome in known]),
            np.array([outcome.gain("log1p", metric) for outcome in known]),
            [outcome.candidates["log1p"].gains[metric].verdict for outcome in known],
        )

    def correlation(self, predictor: str, metric: str) -> Estimate:
        points = self.points(predictor, metric)
        return bootstrap(corpus_study.rank_correlation, points.x, points.gains)

    def regrets(self, metric: str) -> dict[str, np.ndarray]:
        policies = self.outcomes[0].regret[metric]
        return {p: np.array([o.regret[metric][p] for o in self.outcomes]) for p in policies}

    def skewed_counts(self, metric: str, logged_inputs: bool = False) -> Counter[str]:
        return Counter(_log_gain(o, metric, logged_inputs).verdict for o in self.skewed)

    def finding(self) -> str:
        counts, rho = self.skewed_counts("rmse"), self.correlation("skewness", "rmse")
        logged = self.skewed_counts("rmse", logged_inputs=True)
        answer = {1: "rises with", 0: "has no clear relation to", -1: "falls with"}[rho.sign]
        return (
            f"Across {self.covers}, the log’s gain in RMSE {answer} the skewness of the target. Of "
            f"the {len(self.skewed)} targets with skewness above {SKEWNESS_RULE:g}, the log is "
            f"clearly better on {counts['better']} and clearly worse on {counts['worse']} "
            f"({logged['better']} and {logged['worse']} if skewed inputs are logged too)."
        )


def sections(shelf: Shelf) -> Sections:
    found = Corpus.of(shelf)
    return {
        "finding": [Callout(found.finding())],
        "covers": found.covers,
        "outer": str(corpus_study.OUTER_SPLITS),
        "resamples": f"{corpus_study.RESAMPLES:,}",
        "predictors": _predictors(found),
        "counts": _counts(found, logged_inputs=False),
        "logged_counts": _counts(found, logged_inputs=True),
        "heatmaps": _heatmaps(found),
        "policies": _policies(found),
        "intervals": _intervals(found),
        "members": [
            Download("results", "the per-dataset results", to_csv(_frame(found))),
            _members_table(found),
        ],
    }


def _log_gain(outcome: Outcome, metric: str, logged_inputs: bool) -> Gain:
    result = outcome.with_logged_inputs if logged_inputs else outcome.candidates["log1p"]
    assert result is not None
    return result.gains[metric]


def _predictors(found: Corpus) -> list[Block]:
    names = {"skewness": "Skewness", "power": "Box-Cox λ"}
    rows, sentences = [], []
    for predictor, name in names.items():
        estimates = {metric: found.correlation(predictor, metric) for metric in METRICS}
        count = len(found.points(predictor, "rmse").x)
        rows.append(
            [
                name,
                str(count),
                *(f"{fixed(e.value)} ({span(e.interval, 2)})" for e in estimates.values()),
            ]
        )
        trend = {1: "rises", 0: "shows no clear trend", -1: "falls"}
        sentences.append(
            f"As {name.replace('Skew', 'skew')} rises, the gain in RMSE "
            f"{trend[estimates['rmse'].sign]} and the gain in MAE {trend[estimates['mae'].sign]}."
        )
    return [
        Figure(
            "predictors",
            "The gain of log1p over raw against skewness (top) and Box-Cox λ (bottom). Each "
            "mark is "
            "a dataset. The gain axis is linear within ±10% and logarithmic beyond.",
            "Four scatter plots of the log’s gain against skewness and against Box-Cox lambda.",
            figures.predictors([{m: found.points(p, m) for m in METRICS} for p in names]),
        ),
        Table(
            "correlations",
            "Spearman’s rank correlation with the gain of log1p, and its 95% bootstrap interval. "
            "λ exists only for positive targets.",
            ["Predictor", "Datasets", "With RMSE gain", "With MAE gain"],
            rows,
            "lrrr",
        ),
        Paragraph(" ".join(sentences)),
    ]


def _counts(found: Corpus, logged_inputs: bool) -> list[Block]:
    rule = f"{SKEWNESS_RULE:g}"
    groups: dict[str, Callable[[Outcome], bool]] = {
        f"Skewness > {rule}, no zeros": lambda o: o.skewness > SKEWNESS_RULE and not o.zeros,
        f"Skewness > {rule}, with zeros": lambda o: o.skewness > SKEWNESS_RULE and o.zeros > 0,
        f"Skewness ≤ {rule}, no zeros": lambda o: o.skewness <= SKEWNESS_RULE and not o.zeros,
        f"Skewness ≤ {rule}, with zeros": lambda o: o.skewness <= SKEWNESS_RULE and o.zeros > 0,
    }
    rows = []
    for metric in METRICS:
        for name, belongs in groups.items():
            counts = Counter(
                _log_gain(o, metric, logged_inputs).verdict for o in found.logged if belongs(o)
            )
            rows.append([metric.upper(), name, *(str(counts[verdict]) for verdict in VERDICTS)])
    rmse, mae = (found.skewed_counts(metric, logged_inputs) for metric in METRICS)
    setting = (
        "with skewed inputs logged in both models"
        if logged_inputs
        else "with the inputs as they are"
    )
    return [
        Paragraph(
            f"Among the {len(found.skewed)} strongly skewed targets, {setting}, the log is better "
            f"on {rmse['better']} and worse on {rmse['worse']} by RMSE. By MAE it is better on "
            f"{mae['better']} and worse on {mae['worse']}."
        ),
        Table(
            "logged-counts" if logged_inputs else "counts",
            f"Datasets by the verdict on log1p against raw, {setting}.",
            ["Error", "Targets", *(verdict.capitalize() for verdict in VERDICTS)],
            rows,
            "llrrrr",
        ),
    ]


def _heatmaps(found: Corpus) -> list[Block]:
    pairs = sorted(zip(found.members, found.outcomes, strict=True), key=lambda p: -p[1].skewness)
    rows = [f"{member.name.replace('_', ' ')} ({fixed(o.skewness, 1)})" for member, o in pairs]
    blocks: list[Block] = []
    for metric in METRICS:
        picks = Counter(outcome.recommended[metric] for outcome in found.outcomes).most_common(4)
        gains = np.array([[o.gain(name, metric) for name in CANDIDATES[1:]] for _, o in pairs])
        often = listed(f"{name} ({count})" for name, count in picks)
        blocks.insert(
            len(blocks) // 2,
            Paragraph(f"By {metric.upper()}, the commonest recommendations are {often}."),
        )
        blocks.append(
            Figure(
                f"heatmap-{metric}",
                f"Gain in {metric.upper()} over raw, in percent. Datasets are in order of "
                "skewness, "
                "given in brackets. A dash marks a candidate that cannot take the target’s zeros.",
                f"Heatmap of {metric.upper()} gains for every dataset and candidate.",
                gain_heatmap(gains, rows, CANDIDATES[1:], row_height=0.185),
            )
        )
    return blocks


def policy_sentence(found: Corpus, metric: str) -> str:
    means = {policy: values.mean() for policy, values in found.regrets(metric).items()}
    rules = sorted((policy for policy in means if policy != PICK), key=means.__getitem__)
    return (
        f"By {metric.upper()}, {PICK} loses {fixed(means[PICK], 1)}% on average to the best "
        f"candidate in hindsight. The best rule of thumb, “{rules[0]}”, loses "
        f"{fixed(means[rules[0]], 1)}%, and the worst, “{rules[-1]}”, "
        f"{fixed(means[rules[-1]], 1)}%."
    )


def _policies(found: Corpus) -> list[Block]:
    regrets = {metric: found.regrets(metric) for metric in METRICS}
    rows = []
    for policy in regrets["rmse"]:
        row = [policy]
        for metric in METRICS:
            values = regrets[metric][policy]
            mean = bootstrap(lambda sample: sample.mean(axis=-1), values)
            row += [f"{fixed(mean.value, 1)} ({span(mean.interval)})", fixed(values.max(), 0)]
        rows.append(row)
    return [
        Paragraph(" ".join(policy_sentence(found, metric) for metric in METRICS)),
        Table(
            "policies",
            "Regret in percent: the mean over the datasets with its 95% bootstrap interval, and "
            "the worst case.",
            ["Policy", "RMSE, mean", "RMSE, worst", "MAE, mean", "MAE, worst"],
            rows,
            "lrrrr",
        ),
        Figure(
            "policies",
            "Regret of each policy on each dataset (dots) and on average (bars). The axis is "
            "linear "
            "up to 1% and logarithmic beyond.",
            "Strip plots of the regret of six policies, for RMSE and MAE.",
            figures.regrets(regrets),
        ),
    ]


def _intervals(found: Corpus) -> list[Block]:
    rows, means = [], []
    for name in (name for name in CANDIDATES if not name.endswith(SMEARING)):
        pairs = [
            (o.intervals[name], o.intervals["raw"]) for o in found.outcomes if name in o.intervals
        ]
        shares = np.mean([[p.share for p in (c.overall, *c.by_third)] for c, _ in pairs], axis=0)
        width = np.median([check.overall.width / raw.overall.width for check, raw in pairs])
        rows.append([name, str(len(pairs)), *map(share, shares), fixed(float(width))])
        means.append(shares[0])
    low, high = COVERAGE_BAND
    outside = [
        f"{member.name.replace('_', ' ')} ({listed(misses)})"
        for member, outcome in zip(found.members, found.outcomes, strict=True)
        if (
            misses := [
                f"{n} {share(c.overall.share)}"
                for n, c in outcome.intervals.items()
                if not low <= c.overall.share <= high
            ]
        )
    ]
    band = f"{low:.0%} to {high:.0%}"
    exceptions = (
        f"Coverage falls outside {band} on {counted(len(outside), 'dataset')}: {listed(outside)}."
        if outside
        else f"On no dataset does any candidate fall outside {band}."
    )
    return [
        Paragraph(
            f"Averaged over the datasets, the candidates’ {LEVEL:.0%} intervals cover from "
            f"{share(min(means))} to {share(max(means))} of test targets. {exceptions}"
        ),
        Table(
            "intervals",
            "Mean coverage over the datasets where a candidate applies, overall and by third of "
            "the prediction, and the median ratio of its mean width to that of raw.",
            [
                "Candidate",
                "Datasets",
                "All rows",
                "Lowest third",
                "Middle third",
                "Highest third",
                "Width ÷ raw",
            ],
            rows,
            "lrrrrrr",
        ),
    ]


def _members_table(found: Corpus) -> Table:
    rows = [
        [
            m.name.replace("_", " "),
            m.creators,
            f"{o.rows:,}",
            fixed(o.skewness, 1),
            NONE if o.power is None else fixed(o.power),
        ]
        for m, o in zip(found.members, found.outcomes, strict=True)
    ]
    columns: Sequence[str] = ["Dataset", "Creators", "Rows", "Skewness", "λ"]
    return Table("members", "The corpus, with credits.", columns, rows, "llrrr")


def _frame(found: Corpus) -> pd.DataFrame:
    """One row per dataset and candidate."""
    rows = []
    for member, outcome in zip(found.members, found.outcomes, strict=True):
        facts = {"dataset": member.name, "rows": outcome.rows, "zeros": outcome.zeros}
        facts |= {"skewness": outcome.skewness, "box_cox_lambda": outcome.power}
        logged = (
            {"log1p, inputs logged": outcome.with_logged_inputs}
            if outcome.with_logged_inputs
            else {}
        )
        for name, result in (dict(outcome.candidates) | logged).items():
            row = facts | {"candidate": name}
            for metric, gain in result.gains.items():
                low, high = gain.interval or (None, None)
                row |= {
                    metric: result.errors[metric].mean,
                    f"{metric}_gain": gain.percent,
                    f"{metric}_low": low,
                    f"{metric}_high": high,
                    f"{metric}_verdict": gain.verdict,
                    f"{metric}_recommended": outcome.recommended[metric] == name,
                    f"{metric}_regret_of_pick": outcome.regret[metric][PICK],
                }
            check = outcome.intervals.get(name)
            rows.append(
                row
                | ({"coverage": check.overall.share, "width": check.overall.width} if check else {})
            )
    return pd.DataFrame(rows)
