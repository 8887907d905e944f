"""The scores seen through one metric, and the rule that recommends a candidate."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from analysis.data.dataset import Dataset
from analysis.evaluation.scores import CONSTANT, Scores
from analysis.evaluation.verdicts import MARGIN, Gain
from analysis.models.candidates import BASELINE, Candidate
from analysis.models.metrics import Metric

SMALL_TABLE = 100
MAX_TOTAL_BIAS = 0.05
Objection = Literal["small-gain", "small-table", "biased-total"]


@dataclass(frozen=True, eq=False)
class Ranking:
    dataset: Dataset
    scores: Scores
    metric: Metric
    # Those that were asked for. `scores` may hold more.
    asked: Mapping[str, Candidate]

    @cached_property
    def candidates(self) -> dict[str, Candidate]:
        """Those with scores, in the standard order."""
        return {name: c for name, c in self.asked.items() if name not in self.scores.skipped}

    @property
    def skipped(self) -> dict[str, str]:
        return {
            name: self.scores.skipped[name] for name in self.asked if name not in self.candidates
        }

    def error(self, name: str, metric: Metric | None = None) -> float:
        return float(self.scores.values(name, (metric or self.metric).name).mean())

    def gain(self, name: str, over: str = BASELINE, metric: Metric | None = None) -> Gain:
        return self.scores.gain(name, over, (metric or self.metric).name)

    @cached_property
    def ranked(self) -> list[str]:
        """Lowest mean error first. Errors that agree to nine digits keep the standard order."""
        return sorted(self.candidates, key=lambda name: float(f"{self.error(name):.9g}"))

    @cached_property
    def recommended(self) -> str:
        return next((name for name in self.ranked if not self.objection(name)), BASELINE)

    @property
    def beats_constant(self) -> bool:
        return any(self.gain(name, CONSTANT).verdict == "better" for name in self.ranked)

    def objection(self, name: str) -> Objection | None:
        return objection(self.gain(name), self.bias(name), self.metric, self.dataset.rows)

    def bias(self, name: str) -> float:
        """The share by which the predicted total exceeds the actual one."""
        ratio = self.scores.total_ratio(name)
        return 0.0 if ratio is None else ratio - 1


def objection(gain: Gain, bias: float, metric: Metric, rows: int) -> Objection | None:
    """Why a candidate may not replace the baseline, if it may not."""
    if gain.percent is None or gain.percent < MARGIN:
        return "small-gain"
    if gain.verdict == "better":
        return None
    if rows < SMALL_TABLE:
        return "small-table"
    return "biased-total" if metric.aim == "mean" and abs(bias) > MAX_TOTAL_BIAS else None
