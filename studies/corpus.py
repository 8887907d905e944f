"""The corpus's measurements, summed up across the datasets."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from analysis.text import counted, fixed, listed, span
from studies.corpus_data import members
from studies.corpus_study import PICK, PLAIN, SKEWNESS_RULE, measure_all
from studies.log_study import METRICS

RESAMPLES = 2000
VERDICTS = ["better", "equivalent", "inconclusive", "worse"]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def written(self, digits: int) -> str:
        return f"{fixed(self.value, digits)} ({span((self.low, self.high), digits)})"


def bootstrap(statistic: Callable[..., np.ndarray], *samples: pd.Series) -> Estimate:
    """A statistic along an axis, with a seeded percentile interval over whole datasets."""
    arrays = [np.asarray(sample) for sample in samples]
    options = {"n_resamples": RESAMPLES, "paired": True, "method": "percentile", "rng": 0}
    low, high = stats.bootstrap(arrays, statistic, **options).confidence_interval
    return Estimate(float(statistic(*arrays, axis=-1)), float(low), float(high))


def rank_correlation(first: np.ndarray, second: np.ndarray, axis: int) -> np.ndarray:
    ranks = (stats.rankdata(values, axis=axis) for values in (first, second))
    return stats.pearsonr(*ranks, axis=axis).statistic


class Corpus:
    def __init__(self) -> None:
        found, missing = members()
        tables = measure_all(found)
        self.datasets = tables["datasets"].set_index("dataset")
        self.scores, self._regrets = tables["scores"], tables["regrets"]
        self._log_gains = tables["log_gains"].join(self.datasets, on="dataset")
        self.covers = counted(len(found), "dataset")
        if missing:
            self.covers += f" (with {listed(missing)} missing)"

    def log_gains(self, metric: str, setting: str = PLAIN) -> pd.DataFrame:
        """A row for each dataset that log1p can take."""
        table = self._log_gains
        return table[(table["metric"] == metric) & (table["setting"] == setting)]

    def skewed(self, metric: str = "rmse", setting: str = PLAIN) -> pd.DataFrame:
        gains = self.log_gains(metric, setting)
        return gains[gains["skewness"] > SKEWNESS_RULE]

    def record(self, metric: str, setting: str = PLAIN) -> str:
        """The log's verdicts on the strongly skewed targets."""
        return tally(self.skewed(metric, setting)["verdict"])

    def correlation(self, predictor: str, metric: str, setting: str = PLAIN) -> Estimate:
        known = self.log_gains(metric, setting).dropna(subset=predictor)
        return bootstrap(rank_correlation, known[predictor], known["gain"])

    def regrets(self, metric: str) -> pd.DataFrame:
        """By dataset and policy."""
        table = self._regrets[self._regrets["metric"] == metric]
        return table.pivot_table("regret", "dataset", "policy", sort=False)

    def rules_of_thumb(self, metric: str) -> pd.Series:
        """Their mean regrets, best first."""
        return self.regrets(metric).mean().drop(PICK).sort_values()

    def by_candidate(self, column: str) -> pd.DataFrame:
        """One column of the scores, by dataset and candidate."""
        table = self.scores.pivot(index="dataset", columns="candidate", values=column)
        fullest = self.scores["dataset"].value_counts().idxmax()
        order = self.scores["candidate"][self.scores["dataset"] == fullest]
        return table.reindex(index=self.datasets.index, columns=order)

    def commonest_picks(self, metric: str) -> str:
        picks = self.scores["candidate"][self.scores[f"{metric}_recommended"]].value_counts()
        return listed(f"{name} ({count})" for name, count in picks.head(4).items())

    def to_frame(self) -> pd.DataFrame:
        """One row per dataset and candidate."""
        facts = self.datasets.drop(columns="creators").rename(columns={"power": "box_cox_lambda"})
        for metric in METRICS:
            facts[f"{metric}_regret_of_pick"] = self.regrets(metric)[PICK]
        logged = self._log_gains[self._log_gains["setting"] != PLAIN]
        logged = logged.pivot(index="dataset", columns=["metric", "setting"], values="gain")
        logged.columns = [f"log1p_{m}_gain, inputs logged {setting}" for m, setting in logged]
        return facts.reset_index().merge(self.scores).join(logged, on="dataset")


def tally(verdicts: pd.Series) -> str:
    better, worse = (int((verdicts == verdict).sum()) or "none" for verdict in ("better", "worse"))
    return f"better on {better} and worse on {worse}"
