"""The errors by which candidates are judged. To add one, list it in `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.models.sample import Sample
from analysis.models.targets import Domain

Values = Callable[..., np.ndarray]


@dataclass(frozen=True)
class Metric:
    name: str
    # Whom it serves, to follow the word "for".
    purpose: str
    # What a prediction must be to score best, and that statistic of a training target.
    aim: str
    best_constant: Values
    # Each row's error from (actual, predicted), and the score from the mean of those.
    errors: Values
    finish: Callable[[float], float] = float
    domain: Domain = Domain.ANY

    @property
    def label(self) -> str:
        return self.name.upper()

    def score(self, test: Sample, predicted: np.ndarray) -> float:
        return self.finish(self.errors(test.y, predicted).mean())

    def constant(self, train: Sample) -> np.ndarray:
        """The best prediction that ignores the inputs."""
        return self.best_constant(train.y)


METRICS = {
    metric.name: metric
    for metric in (
        Metric("rmse", "means and totals", "mean", np.mean, lambda y, p: (y - p) ** 2, np.sqrt),
        Metric("mae", "typical cases", "median", np.median, lambda y, p: np.abs(y - p)),
    )
}
# Every comparison is scored by these, and by the one that it is judged by.
STANDARD = ("rmse", "mae")


def shown_with(chosen: str) -> list[Metric]:
    return [METRICS[name] for name in dict.fromkeys([*STANDARD, chosen])]
