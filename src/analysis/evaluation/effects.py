"""What each input is worth: the mean change in the prediction when it alone takes a step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from analysis.errors import InputError, NotApplicableError
from analysis.evaluation.parallel import one_thread
from analysis.evaluation.run import Run
from analysis.evaluation.steps import Step, curve_points, steps
from analysis.models.candidates import Candidate
from analysis.models.fitting import Fits, FittedCandidate
from analysis.models.influence import Sandwich
from analysis.models.learners import LINEAR
from analysis.models.transforms import Log, Log1p, Raw

# Means are over all rows, or over as many as keep settings × rows × columns under these.
CELLS, REFITTED_CELLS, FEWEST_ROWS = 300_000_000, 5_000_000, 200
REFITS = 20
# Rows in time order are taken to be independent only between this many periods.
PERIODS = 20
CURVES = 6
# Changes below this share of the mean target are the solvers' rounding.
NOISE = 1e-7


@dataclass(frozen=True)
class Effect:
    """Each holds the estimate and the ends of its 95% interval. NaN stands for unknown."""

    step: Step
    amounts: np.ndarray
    percents: np.ndarray
    # The mean prediction before the step.
    base: float
    # Whether the other inputs fix this one exactly, so that the table cannot show its own effect.
    tied: bool

    @property
    def is_clear(self) -> bool:
        return bool(self.amounts[1] > 0 or self.amounts[2] < 0)

    @property
    def weight(self) -> float:
        """How far the step surely moves predictions across the table."""
        effect, low, high = np.nan_to_num(self.amounts)
        return (not self.tied) * self.step.reach * (0.8 * max(low, -high, 0) + 0.2 * abs(effect))


class Effects:
    """Those of one candidate, fitted on all rows."""

    def __init__(self, run: Run, candidate: Candidate) -> None:
        self.run, self.candidate, experiment = run, candidate, run.experiment
        self.encoder = replace(experiment.encoder, form=candidate.form)
        with one_thread():
            inputs = self.encoder.fit_transform(experiment.sample, keep=True)
            self._sample = replace(experiment.sample, inputs=inputs)
            self._fits = experiment.recipe.fit(self._sample, [candidate])
        if why := self._fits.skipped.get(candidate.name):
            raise NotApplicableError(f"'{candidate.name}' does not apply: {why}.")
        self.columns = self.encoder.filled(experiment.sample.inputs)
        [(_, self._fitted, self._scores)] = self._fits.scores(inputs)
        # Any other model, or the median, has no formula for its intervals, and is refitted.
        self.refitted = experiment.recipe.learner != LINEAR or candidate.loss.aim != "mean"

    @cached_property
    def all(self) -> list[Effect]:
        """Largest first."""
        found = self._measured([*steps(self.run.dataset, self.columns, self._sample.weights)])
        return sorted(found, key=lambda effect: -abs(effect.amounts[0]))

    @property
    def bent(self) -> list[str]:
        """The numeric inputs that the model gives a curve, weightiest first."""
        names, shape = [*self.columns.numbers], self.encoder.shape
        bent = {names[place] for place in (*shape.logs, *dict(shape.curves))}
        flexible = self._fits.predictor.line() is None
        ordered = (e.step for e in sorted(self.all, key=lambda e: -e.weight) if not e.step.levels)
        return [step.input for step in ordered if flexible or step.input in bent]

    @cached_property
    def curves(self) -> dict[str, list[Effect]]:
        """For the main inputs whose effect may bend: the effect of moving from their medians."""
        numbers, weights = self.columns.numbers, self._sample.weights
        points = {name: curve_points(name, numbers[name], weights) for name in self.bent}
        names = [name for name, own in points.items() if len(own) > 2][:CURVES]
        found = self._measured([point for name in names for point in points[name]])
        return {name: [effect for effect in found if effect.step.input == name] for name in names}

    @cached_property
    def units(self) -> np.ndarray:
        """For each row, the number of the cluster that it shares its luck with."""
        splits, rows = self.run.experiment.splits, self.run.dataset.rows
        keys = splits.keys
        if splits.windows:
            keys = np.searchsorted(np.sort(keys), keys) * PERIODS // rows
        return np.unique(keys, return_inverse=True)[1]

    def _measured(self, wanted: Sequence[Step]) -> list[Effect]:
        settings = list(dict.fromkeys(s for step in wanted for s in (step.before, step.after)))
        if not settings:
            return []
        cells = REFITTED_CELLS if self.refitted else CELLS
        count = max(cells // (len(settings) * len(self.encoder.names())), FEWEST_ROWS)
        # A row that the model sends past the cap would decide every mean.
        tame = np.flatnonzero(self._fitted.uncapped(self._scores) <= self._fitted.bounds.high)
        tame = tame if len(tame) > 0.9 * len(self._scores) else np.arange(len(self._scores))
        rows = np.sort(np.random.default_rng(0).permutation(tame)[:count])
        weights = np.ones(len(rows)) if self._sample.weights is None else self._sample.weights[rows]
        # With an exposure, `weights` include it, and so turn rates into mean totals.
        exposure = self._sample.totals(np.ones(len(self._scores)))[rows]
        shares = weights / (weights / exposure).sum()
        columns = self.columns.only(rows)
        inputs = (self.encoder.transform(setting.of(columns)) for setting in settings)
        measure = self._by_refits if self.refitted else self._by_formula
        place = {setting: place for place, setting in enumerate(settings)}
        pairs = ((step, [place[step.before], place[step.after]]) for step in wanted)
        with one_thread():
            means, moves, margin = measure(inputs, shares)
            return [self._effect(step, means[pair], moves[pair], margin) for step, pair in pairs]

    def _effect(self, step: Step, means: np.ndarray, moves: np.ndarray, margin: Any) -> Effect:
        """`moves` say how each mean moves with the fit, and `margin` makes an interval of that."""
        (before, after), sides, y = means, np.array([0.0, -1, 1]), self.run.dataset.y
        half, noise = margin(moves[1] - moves[0]), NOISE * np.abs(y).mean()
        change, tied = after - before, bool(np.isinf(half))
        # A percentage means nothing of next to nothing, or where gains and losses cancel.
        base = before if before > noise and y.sum() > 0.5 * np.abs(y).sum() else np.nan
        if abs(change) + half < noise:
            return Effect(step, np.zeros(3), np.zeros(3) * base, before, tied)
        offsets = sides * (np.nan if tied else half)
        shares = offsets / base
        if base > 0 and after > 0 and not isinstance(self._fitted.transform, Raw):
            # Where effects multiply, it is the log of the ratio whose error is symmetric.
            width = margin(moves[1] / after - moves[0] / before)
            spread = np.expm1(sides * (width if width < 10 else np.nan))
            offsets = spread * (half / width if 0 < width < 10 else 0)
            shares = spread * after / base
        offsets[0] = shares[0] = 0
        return Effect(step, change + offsets, 100 * (change / base + shares), before, tied)

    def _by_formula(self, inputs: Iterator[Any], shares: np.ndarray) -> tuple[Any, ...]:
        means, gradients, nudge = [], [], 1e-5 * (self._scores.std() or 1)
        for design in inputs:
            scores = self._fits.predictor.predict(design)[0]
            low, middle, high = (_values(self._fitted, scores + k * nudge) for k in (-1, 0, 1))
            means.append(middle @ shares)
            slopes = shares * (high - low) / (2 * nudge)
            gradients.append(self._sandwich.linear.gradient_on(design, slopes))
        return np.array(means), np.array(gradients), self._sandwich.margin

    @cached_property
    def _sandwich(self) -> Sandwich:
        y, power = self._sample.y, self.candidate.loss.variance_power
        target = self._fitted.transform.forward(y) if self.candidate.transforms else y
        return Sandwich(replace(self._sample, y=target), self._scores, power, self.units)

    def _by_refits(self, inputs: Iterator[Any], shares: np.ndarray) -> tuple[Any, ...]:
        """A fit to half of the clusters strays from the whole fit as that does from the truth."""
        parts = [part if self.encoder.by_name else np.asarray(part) for part in inputs]
        stacked = pd.concat(parts, ignore_index=True) if self.encoder.by_name else np.vstack(parts)
        means = _means(self._fits, stacked, shares)
        shared = self._sample, self.units, self.candidate, stacked, shares
        draws = [*filter(len, self.run.experiment.in_parallel(_refit, REFITS, *shared))]
        if len(draws) < REFITS / 2:
            raise InputError(
                "The model cannot be fitted to half of the rows, as its intervals need."
            )
        quantile = stdtrit(min(len(draws), self.units.max()), 0.975)
        return means, (draws - means).T, lambda moves: quantile * np.sqrt(np.mean(moves**2))


def _refit(
    experiment: Any, seed: int, sample: Any, units: np.ndarray, candidate: Candidate, *rest: Any
) -> Any:
    drawn = np.random.default_rng(seed).permutation(units.max() + 1) % 2 == 0
    try:
        fits = experiment.recipe.fit(sample.take(np.flatnonzero(drawn[units])), [candidate])
    except NotApplicableError:
        return []
    return [] if fits.skipped else _means(fits, *rest)


def _means(fits: Fits, stacked: Any, shares: np.ndarray) -> np.ndarray:
    [(_, fitted, scores)] = fits.scores(stacked)
    return _values(fitted, scores).reshape(-1, len(shares)) @ shares


def _values(fitted: FittedCandidate, scores: np.ndarray) -> np.ndarray:
    """Lines and logs go uncapped, so that their effects are the textbook ones."""
    exact = isinstance(fitted.transform, Raw | Log | Log1p)
    return fitted.uncapped(scores) if exact else fitted.predict(scores)
