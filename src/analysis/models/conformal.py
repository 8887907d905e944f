"""Conformal prediction intervals, calibrated on out-of-fold residuals."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from analysis.errors import InputError
from analysis.models.candidates import base_of
from analysis.models.design import rows_of
from analysis.models.fitting import Fits, FittedCandidate, Recipe, fit_candidates
from analysis.models.folds import Structure


@dataclass(frozen=True, eq=False)
class Calibration:
    """Sorted out-of-fold residuals: on the transform's scale, or Pearson's for a GLM."""

    residuals: np.ndarray

    def interval(self, candidate: FittedCandidate, scores: np.ndarray, level: float) -> np.ndarray:
        """Lower and upper bounds on the target's scale, in two columns, with equal tails."""
        if not 0 < level < 1:
            raise InputError(f"level must lie between 0 and 1, such as 0.9, not {level}.")
        count, rank = len(self.residuals), self._rank(level)
        if not self.supports(level):
            # Too few residuals to vouch for anything narrower than the caps.
            return np.tile(candidate.bounds, (len(scores), 1))
        offsets = self.residuals[[count - rank, rank - 1]]
        if candidate.variance_power is None:
            with np.errstate(over="ignore", divide="ignore"):
                ends = candidate.transform.inverse(scores[:, None] + offsets)
        else:
            means, spreads = _mean_and_spread(candidate, scores)
            ends = means[:, None] + spreads[:, None] * offsets
        return np.clip(ends, *candidate.bounds)

    def supports(self, level: float) -> bool:
        return self._rank(level) <= len(self.residuals)

    def _rank(self, level: float) -> int:
        return ceil((len(self.residuals) + 1) * (1 + level) / 2 - 1e-9)


def calibrate(
    fits: Fits, inputs: Any, y: np.ndarray, recipe: Recipe, structure: Structure
) -> dict[str, Calibration]:
    """Calibrate the candidates of `fits`, which were fitted to these rows."""
    # Smearing moves the point prediction only, so a candidate shares its base's residuals.
    residuals: dict[str, list[np.ndarray]] = {base: [] for base in fits.bases}
    # The folds keep the final fit's λ and scales, so that all residuals are in one unit.
    transforms = {base_of(name): fitted.transform for name, fitted in fits.candidates.items()}
    if not recipe.is_linear:
        from analysis.models.learners import keeping_copies_together

        structure = keeping_copies_together(structure, inputs, y)
    for train, test in structure.folds(len(y), recipe.seed):
        fold = fit_candidates(
            rows_of(inputs, train),
            y[train],
            fits.bases,
            recipe,
            structure.take(train),
            overwrite=True,
            transforms=transforms,
        )
        for base, candidate, scores in fold.scores(rows_of(inputs, test)):
            residuals[base].append(scaled_residuals(candidate, scores, y[test]))
    by_base = {
        base: Calibration(np.sort(np.concatenate([np.empty(0), *parts])))
        for base, parts in residuals.items()
    }
    return {name: by_base[base_of(name)] for name in fits.candidates}


def scaled_residuals(candidate: FittedCandidate, scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Residuals on the scale where the candidate takes their spread to be even."""
    if candidate.variance_power is None:
        return candidate.transform.forward(y) - scores
    means, spreads = _mean_and_spread(candidate, scores)
    return (y - means) / spreads


def _mean_and_spread(
    candidate: FittedCandidate, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    high = candidate.bounds.high
    means = np.clip(candidate.uncapped(scores), high * 1e-12, high)
    return means, means ** ((candidate.variance_power or 0) / 2)
