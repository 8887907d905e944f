"""Conformal prediction intervals, calibrated on out-of-fold residuals."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from analysis.errors import InputError
from analysis.models.fitting import Fits, FittedCandidate, Recipe
from analysis.models.sample import Sample


@dataclass(frozen=True, eq=False)
class Calibration:
    """Sorted out-of-fold residuals: on the transform's scale, or Pearson's for a GLM."""

    residuals: np.ndarray

    def interval(self, fitted: FittedCandidate, scores: np.ndarray, level: float) -> np.ndarray:
        """Lower and upper bounds on the target's scale, in two columns, with equal tails."""
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.9, not {level}.")
        count, rank = len(self.residuals), self._rank(level)
        if not self.supports(level):
            # Too few residuals to vouch for anything narrower than the caps.
            return np.tile(fitted.bounds, (len(scores), 1))
        offsets = self.residuals[[count - rank, rank - 1]]
        if fitted.candidate.loss.variance_power is None:
            with np.errstate(over="ignore", divide="ignore"):
                ends = fitted.transform.inverse(scores[:, None] + offsets)
        else:
            means, spreads = _mean_and_spread(fitted, scores)
            ends = means[:, None] + spreads[:, None] * offsets
        return np.clip(ends, *fitted.bounds)

    def supports(self, level: float) -> bool:
        return self._rank(level) <= len(self.residuals)

    def _rank(self, level: float) -> int:
        return ceil((len(self.residuals) + 1) * (1 + level) / 2 - 1e-9)


def calibrate(fits: Fits, sample: Sample, recipe: Recipe) -> dict[str, Calibration]:
    """Calibrate the candidates of `fits`, which were fitted to this sample."""
    # Smearing moves the point prediction only, so a candidate shares its base's residuals.
    bases = {f.candidate.base.name: f.candidate.base for f in fits.candidates.values()}
    # The folds keep the final fit's λ and scales, so that all residuals are in one unit.
    learned = {f.candidate.base.name: f.transform for f in fits.candidates.values()}
    residuals = {name: [np.empty(0)] for name in bases}
    sample = recipe.learner.trainer(sample, recipe.seed).sample  # It may have grouped copies.
    for train, rows in sample.folds(recipe.seed):
        fold, test = recipe.fit(sample.take(train), [*bases.values()], learned), sample.take(rows)
        for name, fitted, scores in fold.scores(test.inputs):
            residuals[name].append(scaled_residuals(fitted, scores, test.y))
    found = {name: Calibration(np.sort(np.concatenate(parts))) for name, parts in residuals.items()}
    return {name: found[fitted.candidate.base.name] for name, fitted in fits.candidates.items()}


def scaled_residuals(fitted: FittedCandidate, scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Residuals on the scale where the candidate takes their spread to be even."""
    if fitted.candidate.loss.variance_power is None:
        return fitted.transform.forward(y) - scores
    means, spreads = _mean_and_spread(fitted, scores)
    return (y - means) / spreads


def _mean_and_spread(fitted: FittedCandidate, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    high = fitted.bounds.high
    means = np.clip(fitted.uncapped(scores), high * 1e-12, high)
    return means, means ** ((fitted.candidate.loss.variance_power or 0) / 2)
