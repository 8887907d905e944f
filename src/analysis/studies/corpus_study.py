"""Does skewness predict the gain from a log? The measurements on each dataset, and across them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.data.dataset import Dataset
from analysis.evaluation.comparison import Comparison
from analysis.evaluation.diagnostics import IntervalCheck, box_cox_profile, check_intervals
from analysis.evaluation.engine import Experiment
from analysis.evaluation.parallel import run_tasks
from analysis.evaluation.results import CandidateResult, rounding_noise
from analysis.evaluation.running import for_each_metric, run_comparison
from analysis.evaluation.verdicts import Gain, paired_gain
from analysis.models.skewness import skewness
from analysis.options import METRICS, Options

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
    candidates: Mapping[str, CandidateResult]
    recommended: Mapping[str, str]
    # log1p against raw, when both have their skewed inputs logged.
    with_logged_inputs: CandidateResult | None
    # The same log1p model against raw with its inputs as they are, by metric.
    log_log: Mapping[str, Gain]
    intervals: Mapping[str, IntervalCheck]
    # By metric, then policy: percent more error than the best fixed candidate.
    regret: Mapping[str, Mapping[str, float]]

    def log_gain(self, metric: str, setting: str = PLAIN) -> Gain:
        if setting == LOG_LOG:
            return self.log_log[metric]
        result = self.with_logged_inputs if setting == BOTH_LOGGED else self.candidates["log1p"]
        assert result is not None
        return result.gains[metric]

    def gain(self, name: str, metric: str) -> float:
        percent = self.candidates[name].gains[metric].percent if name in self.candidates else None
        return np.nan if percent is None else percent


def study_all(datasets: Sequence[Dataset]) -> list[Outcome]:
    """Largest first, so that no core is left with a long task at the end."""
    order = np.argsort([-dataset.rows * len(dataset.inputs) for dataset in datasets], kind="stable")
    outcomes = run_tasks(study, ((datasets[place],) for place in order), -1, prefer="processes")
    by_place = dict(zip(order, outcomes, strict=True))
    return [by_place[place] for place in range(len(datasets))]


def study(dataset: Dataset, options: Options = OPTIONS) -> Outcome:
    results = for_each_metric(dataset, options, jobs=1, checks=False)
    full, experiment = results["mae"], Experiment(dataset, options)
    both = replace(options, scaler="log", candidates=("log1p",))
    logged = run_comparison(dataset, both, jobs=1, checks=False)
    ratio, noise = full.evaluation.test_ratio, rounding_noise(dataset.y)
    profile = box_cox_profile(experiment)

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
        skewness=full.shape.before,
        power=profile.power if profile else None,
        candidates=full.candidates,
        recommended={metric: result.recommended for metric, result in results.items()},
        with_logged_inputs=logged.candidates.get("log1p"),
        log_log={
            metric: paired_gain(
                full.errors("raw", metric), logged.errors("log1p", metric), ratio, noise
            )
            for metric in (METRICS if "log1p" in logged.candidates else ())
        },
        intervals=check_intervals(experiment, list(full.candidates), jobs=1)[0],
        regret=regrets,
    )


def policies(y: np.ndarray) -> dict[str, str]:
    """The candidate that each rule of thumb takes for these training targets."""
    return {
        "always raw": "raw",
        "always log": "log1p",
        f"log if skewness > {SKEWNESS_RULE:g}": "log1p" if skewness(y) > SKEWNESS_RULE else "raw",
        "always Poisson": "poisson",
        "always median regression": "median",
    }


def inner_picks(outer: Comparison) -> dict[str, list[str]]:
    """By metric, the recommendation made from each outer split's training rows alone."""
    picks: dict[str, list[str]] = {metric: [] for metric in METRICS}
    for index in range(OUTER_SPLITS):
        known = outer.dataset.take(outer.splits[index][0])
        for metric, inner in for_each_metric(known, outer.options, jobs=1, checks=False).items():
            picks[metric].append(inner.recommended)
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
    draws = np.random.default_rng(0).integers(len(samples[0]), size=(RESAMPLES, len(samples[0])))
    low, high = np.nanquantile(statistic(*(sample[draws] for sample in samples)), [0.025, 0.975])
    return Estimate(float(statistic(*samples)), (float(low), float(high)))


def rank_correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Spearman's, along the last axis."""
    from scipy.stats import rankdata

    a, b = (rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2 for values in (first, second))
    with np.errstate(invalid="ignore"):
        return (a * b).sum(axis=-1) / np.sqrt((a * a).sum(axis=-1) * (b * b).sum(axis=-1))
