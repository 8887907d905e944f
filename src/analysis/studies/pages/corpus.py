"""The chapter that tests the skewness rule on the corpus."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.evaluation.diagnostics import LEVEL, PARTS
from analysis.evaluation.verdicts import Verdict
from analysis.figures.heatmap import gain_heatmap
from analysis.models.candidates import catalogue
from analysis.reporting.blocks import Block, Bullets, Callout, Download, Figure, Paragraph, Table
from analysis.reporting.formats.spreadsheet import to_csv
from analysis.reporting.numbers import NONE, fixed, share, span
from analysis.studies import corpus_study
from analysis.studies.corpus_data import Member, corpus
from analysis.studies.corpus_study import (
    BOTH_LOGGED,
    LOG_LOG,
    PICK,
    PLAIN,
    SETTINGS,
    SKEWNESS_RULE,
    Estimate,
    Outcome,
    bootstrap,
)
from analysis.studies.pages import corpus_figures as figures
from analysis.studies.shelf import BOTH as METRICS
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
        return [outcome for outcome in self.outcomes if "log1p" in outcome.candidates.index]

    @property
    def skewed(self) -> list[Outcome]:
        return [outcome for outcome in self.logged if outcome.skewness > SKEWNESS_RULE]

    def points(self, predictor: str, metric: str, setting: str = PLAIN) -> figures.Points:
        """The log's gain against "skewness" or "power", where both exist."""
        known = [outcome for outcome in self.logged if getattr(outcome, predictor) is not None]
        return figures.Points(
            np.array([getattr(outcome, predictor) for outcome in known]),
            np.array([outcome.log_gain(metric, setting).percent for outcome in known]),
            [outcome.log_gain(metric, setting).verdict for outcome in known],
        )

    def correlation(self, predictor: str, metric: str, setting: str = PLAIN) -> Estimate:
        points = self.points(predictor, metric, setting)
        return bootstrap(corpus_study.rank_correlation, points.x, points.gains)

    def regrets(self, metric: str) -> dict[str, np.ndarray]:
        policies = self.outcomes[0].regret[metric]
        return {p: np.array([o.regret[metric][p] for o in self.outcomes]) for p in policies}

    def record(self, metric: str, setting: str = PLAIN) -> str:
        counts = Counter(outcome.log_gain(metric, setting).verdict for outcome in self.skewed)
        return f"better on {counts['better'] or 'none'} and worse on {counts['worse'] or 'none'}"

    def finding(self) -> str:
        return (
            f"Across {self.covers}, {len(self.skewed)} targets have skewness above "
            f"{SKEWNESS_RULE:g}. For predicting their means, logging the target is clearly "
            f"{self.record('rmse')}."
        )

    def qualification(self) -> str:
        predicts = self.correlation("skewness", "mae", LOG_LOG).sign > 0
        return (
            f"That record is by RMSE, with the inputs left as they are. With skewed inputs logged "
            f"too, the log is {self.record('rmse', LOG_LOG)}. For typical cases, judged by MAE, it "
            f"is {self.record('mae')}, or {self.record('mae', LOG_LOG)} with skewed inputs logged."
            + (" In that last setting, the gain does grow with skewness." if predicts else "")
        )


def sections(shelf: Shelf) -> Sections:
    found = Corpus.of(shelf)
    return {
        "finding": [Callout(found.finding()), Paragraph(found.qualification())],
        "covers": found.covers,
        "outer": str(corpus_study.OUTER_SPLITS),
        "resamples": f"{corpus_study.RESAMPLES:,}",
        "predictors": _predictors(found),
        "counts": _counts(found, PLAIN, "counts"),
        "logged_counts": [
            *_counts(found, BOTH_LOGGED, "logged-counts"),
            Paragraph(
                "That compares two models with logged inputs, and logging its inputs can harm the "
                "raw model. Against raw with nothing logged, the log of target and inputs is "
                f"{found.record('rmse', LOG_LOG)} by RMSE, and {found.record('mae', LOG_LOG)} "
                "by MAE."
            ),
        ],
        "heatmaps": _heatmaps(found),
        "policies": _policies(found),
        "intervals": _intervals(found),
        "members": [
            Download("results", "the per-dataset results", to_csv(_frame(found))),
            _members_table(found),
        ],
    }


def _predictors(found: Corpus) -> list[Block]:
    names = {"skewness": "skewness", "power": "Box-Cox λ"}
    trend = {1: "rises", 0: "shows no clear trend", -1: "falls"}
    rows, sentences = [], []
    for predictor, setting in [*(("skewness", setting) for setting in SETTINGS), ("power", PLAIN)]:
        rmse, mae = (found.correlation(predictor, metric, setting) for metric in METRICS)
        count = len(found.points(predictor, "rmse").x)
        cells = (
            f"{fixed(estimate.value)} ({span(estimate.interval, 2)})" for estimate in (rmse, mae)
        )
        rows.append([names[predictor], setting, str(count), *cells])
        sentences.append(
            f"With skewed inputs logged {setting}, as {names[predictor]} rises the gain in RMSE "
            f"{trend[rmse.sign]} and the gain in MAE {trend[mae.sign]}."
        )
    return [
        Figure(
            "predictors",
            "The gain of log1p over raw against skewness (top) and Box-Cox λ (bottom), with the "
            "inputs as they are. The gain axis is linear within ±10% and logarithmic beyond.",
            "Four scatter plots of the log’s gain against skewness and against Box-Cox lambda.",
            figures.predictors([{m: found.points(p, m) for m in METRICS} for p in names]),
        ),
        Table(
            "correlations",
            "Spearman’s rank correlation with the gain of log1p, and its 95% bootstrap interval. "
            "λ exists only for positive targets.",
            ["Predictor", "Skewed inputs logged", "Datasets", "With RMSE gain", "With MAE gain"],
            rows,
            "llrrr",
        ),
        Bullets(sentences),
    ]


def _counts(found: Corpus, setting: str, label: str) -> list[Block]:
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
                o.log_gain(metric, setting).verdict for o in found.logged if belongs(o)
            )
            rows.append([metric.upper(), name, *(str(counts[verdict]) for verdict in VERDICTS)])
    return [
        Paragraph(
            f"With skewed inputs logged {setting}, the log is {found.record('rmse', setting)} of "
            f"the {len(found.skewed)} strongly skewed targets by RMSE. By MAE it is "
            f"{found.record('mae', setting)}."
        ),
        Table(
            label,
            f"Datasets by the verdict on log1p against raw, with skewed inputs logged {setting}.",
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
        gains = np.array(
            [[o.gain(name, metric) for name in list(catalogue())[1:]] for _, o in pairs]
        )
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
                gain_heatmap(gains, rows, list(catalogue())[1:], row_height=0.185),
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
            row.append(f"{fixed(mean.value, 1)} ({span(mean.interval)})")
            row += [fixed(float(np.median(values)), 1), fixed(values.max(), 0)]
        rows.append(row)
    return [
        Paragraph(" ".join(policy_sentence(found, metric) for metric in METRICS)),
        Table(
            "policies",
            "Regret in percent: the mean over the datasets with its 95% bootstrap interval, the "
            "median and the worst case. A few large losses pull the means up.",
            ["Policy", "RMSE: mean", "Median", "Worst", "MAE: mean", "Median", "Worst"],
            rows,
            "lrrrrrr",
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
    for name in (name for name, candidate in catalogue().items() if not candidate.smeared):
        pairs = [o.intervals for o in found.outcomes if name in o.intervals.index]
        shares = np.mean([[c.loc[name, "coverage" + p] for p in PARTS] for c in pairs], axis=0)
        width = np.median([c.loc[name, "width"] / c.loc["raw", "width"] for c in pairs])
        rows.append([name, str(len(pairs)), *map(share, shares), fixed(float(width))])
        means.append(shares[0])
    low, high = COVERAGE_BAND
    outside = [
        f"{member.name.replace('_', ' ')} ({listed(misses)})"
        for member, outcome in zip(found.members, found.outcomes, strict=True)
        if (
            misses := [
                f"{n} {share(c)}"
                for n, c in outcome.intervals["coverage"].items()
                if not low <= c <= high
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
        logged = outcome.with_logged_inputs.drop("raw").rename({"log1p": "log1p, inputs logged"})
        table = pd.concat([outcome.candidates, logged]).join(
            outcome.intervals[["coverage", "width"]]
        )
        for metric in METRICS:
            table[f"{metric}_recommended"] = table.index == outcome.recommended[metric]
            table[f"{metric}_regret_of_pick"] = outcome.regret[metric][PICK]
        rows += [facts | row for row in table.reset_index().to_dict("records")]
    return pd.DataFrame(rows)
