"""Each candidate's summary over the splits, and the rule that recommends one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analysis.evaluation.engine import Evaluation
from analysis.evaluation.verdicts import MARGIN, Gain, paired_gain

SMALL_TABLE = 100
MAX_TOTAL_BIAS = 0.05


@dataclass(frozen=True)
class Summary:
    mean: float
    std: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Summary":
        """R² is undefined on a split whose test targets are all equal; such splits are left out."""
        values = values[~np.isnan(values)]
        if len(values) < 2:
            return cls(np.nan, np.nan)
        return cls(float(values.mean()), float(values.std(ddof=1)))


@dataclass(frozen=True)
class CandidateResult:
    errors: Mapping[str, Summary]
    gains: Mapping[str, Gain]
    r2: Summary
    # Predicted over actual total; None where positive and negative targets all but cancel.
    total_ratio: float | None
    clipped: float


def rounding_noise(y: np.ndarray) -> float:
    return 1e-9 * float(y.std()) + 1e-14 * float(max(y.max(), -y.min()))


def summarise(evaluation: Evaluation, y: np.ndarray) -> dict[str, CandidateResult]:
    noise, raw = rounding_noise(y), evaluation.scores["raw"]
    total = float(evaluation.actual_total.sum())
    has_total = total != 0 and abs(y.sum()) > 0.1 * np.abs(y).sum()
    results = {}
    for name, scores in evaluation.scores.items():
        errors, gains = {}, {}
        for metric in ("rmse", "mae"):
            reference, values = getattr(raw, metric), getattr(scores, metric)
            errors[metric] = Summary.of(values)
            gain = paired_gain(reference, values, evaluation.test_ratio, noise)
            gains[metric] = Gain(gain.percent, gain.interval, "baseline") if name == "raw" else gain
        results[name] = CandidateResult(
            errors=errors,
            gains=gains,
            r2=Summary.of(scores.r2),
            total_ratio=float(scores.predicted_total.sum()) / total if has_total else None,
            clipped=float(scores.clipped.sum() / evaluation.test_rows.sum()),
        )
    return results


def ranking(results: Mapping[str, CandidateResult], metric: str) -> list[str]:
    """Lowest mean error first. Errors that agree to nine digits keep the standard order."""
    return sorted(results, key=lambda name: float(f"{results[name].errors[metric].mean:.9g}"))


def objection(result: CandidateResult, metric: str, rows: int) -> str | None:
    """Why a candidate may not replace `raw`, if it may not."""
    gain = result.gains[metric]
    if gain.percent is None or gain.percent < MARGIN:
        return f"its gain is under {MARGIN:g}%"
    if gain.verdict == "better":
        return None
    if rows < SMALL_TABLE:
        return f"with under {SMALL_TABLE} rows an unclear gain is likely to be chance"
    ratio = result.total_ratio
    if metric == "rmse" and ratio is not None and abs(ratio - 1) > MAX_TOTAL_BIAS:
        return f"its gain is unclear and its predicted total is {abs(ratio - 1):.0%} off"
    return None


def recommend(results: Mapping[str, CandidateResult], metric: str, rows: int) -> str:
    allowed = (n for n in ranking(results, metric) if objection(results[n], metric, rows) is None)
    return next(allowed, "raw")
