"""Does skewness predict the gain from a log? The measurements on each dataset, and across them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.comparison import Comparison
from analysis.data.dataset import Dataset
from analysis.evaluation.parallel import run_tasks
from analysis.evaluation.run import Run
from analysis.evaluation.verdicts import Gain, paired_gain
from analysis.options import Options

METRICS = ("rmse", "mae")
# The log study's rule, so that its datasets score here as they do in their own chapters.
OPTIONS = Options(clip="range")
OUTER_SPLITS = 10
SKEWNESS_RULE = 1.0
RESAMPLES = 2000
PICK = "skewlab’s pick"
# Which of the two models have their skewed inputs logged.
PLAIN, BOTH_LOGGED, LOG_LOG = SETTINGS = (
    "in neither model",
    "in both models",
    "in the log model only",
)


@dataclass(frozen=True, eq=False)
class Outcome:
    rows: int
    zeros: int
    skewness: float
    power: float | None
    candidates: pd.DataFrame
    recommended: Mapping[str, str]
    # log1p against raw, when both have their skewed inputs logged.
    with_logged_inputs: pd.DataFrame
    # The same log1p model against raw with its inputs as they are, by metric.
    log_log: Mapping[str, Gain]
    intervals: pd.DataFrame
    # By metric, then policy: percent more error than the best fixed candidate.
    regret: Mapping[str, Mapping[str, float]]

    def log_gain(self, metric: str, setting: str = PLAIN) -> Gain:
        if setting == LOG_LOG:
            return self.log_log[metric]
        row = (self.with_logged_inputs if setting == BOTH_LOGGED else self.candidates).loc["log1p"]
        ends = row[f"{metric}_low"], row[f"{metric}_high"]
        return Gain(row[f"{metric}_gain"], ends, row[f"{metric}_verdict"])

    def gain(self, name: str, metric: str) -> float:
        return self.candidates[f"{metric}_gain"].get(name, np.nan)


def study_all(datasets: Sequence[Dataset]) -> list[Outcome]:
    """Largest first, so that no core is left with a long task at the end."""
    order = np.argsort([-dataset.rows * len(dataset.inputs) for dataset in datasets], kind="stable")
    outcomes = run_tasks(study, ((datasets[place],) for place in order), -1, prefer="processes")
    by_place = dict(zip(order, outcomes, strict=True))
    return [by_place[place] for place in range(len(datasets))]


def study(dataset: Dataset, options: Options = OPTIONS) -> Outcome:
    full = Comparison(Run(dataset, replace(options, metric="mae"), 1))
    logged = Comparison(Run(dataset, replace(options, scaler="log", candidates=("log1p",)), 1))
    ratio, noise = full.ranking.scores.test_ratio, full.ranking.scores.noise
    profile = full.diagnostics.box_cox

    picks = inner_picks(full)
    rules = [policies(dataset.y[full.splits[index][0]]) for index in range(OUTER_SPLITS)]
    choices = {policy: [split[policy] for split in rules] for policy in rules[0]}
    regrets = {
        metric: {
            policy: regret(full, metric, chosen)
            for policy, chosen in (choices | {PICK: picks[metric]}).items()
        }
        for metric in METRICS
    }
    return Outcome(
        rows=dataset.rows,
        zeros=int((dataset.y == 0).sum()),
        skewness=full.diagnostics.skewness(),
        power=profile.power if profile else None,
        candidates=full.to_frame().loc[list(full.candidates)],
        recommended={metric: full.under(metric).recommended for metric in METRICS},
        with_logged_inputs=logged.to_frame(),
        log_log={
            metric: paired_gain(
                full.errors("raw", metric), logged.errors("log1p", metric), ratio, noise
            )
            for metric in (METRICS if "log1p" in logged.candidates else ())
        },
        intervals=full.diagnostics.to_frame(),
        regret=regrets,
    )


def policies(y: np.ndarray) -> dict[str, str]:
    """The candidate that each rule of thumb takes for these training targets."""
    return {
        "always raw": "raw",
        "always log": "log1p",
        f"log if skewness > {SKEWNESS_RULE:g}": "log1p"
        if pd.Series(y).skew() > SKEWNESS_RULE
        else "raw",
        "always Poisson": "poisson",
        "always median regression": "median",
    }


def inner_picks(outer: Comparison) -> dict[str, list[str]]:
    """By metric, the recommendation made from each outer split's training rows alone."""
    picks: dict[str, list[str]] = {metric: [] for metric in METRICS}
    for index in range(OUTER_SPLITS):
        known = outer.dataset.take(outer.splits[index][0])
        inner = Comparison(Run(known, outer.options, 1))
        for metric in METRICS:
            picks[metric].append(inner.under(metric).recommended)
    return picks


def regret(outer: Comparison, metric: str, chosen: Sequence[str]) -> float:
    """Percent more test error than the best of `outer`, for one choice per outer split.

    A candidate that cannot take the whole target falls back to raw.
    """
    errors = {name: outer.errors(name, metric)[:OUTER_SPLITS] for name in outer.candidates}
    followed = np.mean([errors.get(name, errors["raw"])[j] for j, name in enumerate(chosen)])
    return float(100 * (followed / min(values.mean() for values in errors.values()) - 1))


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]

    @property
    def sign(self) -> int:
        """+1 or −1 if the interval excludes zero, else 0."""
        return int(self.interval[0] > 0) - int(self.interval[1] < 0)


def bootstrap(statistic: Callable[..., np.ndarray], *samples: np.ndarray) -> Estimate:
    """A statistic of the last axis, with a seeded percentile interval over whole datasets."""
    from scipy import stats

    low, high = stats.bootstrap(
        samples,
        lambda *drawn, axis: statistic(*drawn),
        n_resamples=RESAMPLES,
        paired=True,
        method="percentile",
        random_state=np.random.default_rng(0),
    ).confidence_interval
    return Estimate(float(statistic(*samples)), (float(low), float(high)))


def rank_correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Spearman's, along the last axis."""
    from scipy.stats import pearsonr, rankdata

    return pearsonr(rankdata(first, axis=-1), rankdata(second, axis=-1), axis=-1).statistic
