"""Fitting many candidates to one set of training rows. Every prediction comes through here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np

from analysis.errors import InputError, NotApplicableError
from analysis.models.bounds import Bounds
from analysis.models.candidates import SMEARING, base_of, obstacles
from analysis.models.design import Design
from analysis.models.folds import Structure
from analysis.models.glm import VARIANCE_POWERS, fit_glm
from analysis.models.least_squares import LeastSquares
from analysis.models.median import fit_median
from analysis.models.smearing import Smearing
from analysis.models.transforms import TRANSFORMS, Log, Raw, Transform


class Predictor(Protocol):
    def predict(self, inputs: Any) -> np.ndarray: ...


def is_least_squares(model: Any) -> bool:
    """Whether it is "linear", or scikit-learn's `LinearRegression` with its default settings."""
    if isinstance(model, str):
        return model == "linear"
    return repr(model) == "LinearRegression()" and type(model).__module__.startswith("sklearn.")


@dataclass(frozen=True)
class Recipe:
    """What is fitted, apart from the candidate."""

    model: Any = "linear"
    clip: str = "wide"
    seed: int = 0

    @property
    def is_linear(self) -> bool:
        return isinstance(self.model, str) and self.model == "linear"


@dataclass(frozen=True, eq=False)
class FittedCandidate:
    """The way from a model's score to a prediction on the target's own scale."""

    transform: Transform
    bounds: Bounds
    smearing: Smearing | None = None
    variance_power: int | None = None

    def uncapped(self, scores: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore", divide="ignore"):
            return (self.smearing or self.transform.inverse)(scores)

    def predict(self, scores: np.ndarray) -> np.ndarray:
        return np.clip(self.uncapped(scores), *self.bounds)


@dataclass(frozen=True, eq=False)
class Fits:
    candidates: dict[str, FittedCandidate]
    skipped: dict[str, str]
    # Their rows of scores follow the order of `bases`.
    predictors: tuple[Predictor, ...]
    bases: tuple[str, ...]

    def scores(self, inputs: Any) -> Iterator[tuple[str, FittedCandidate, np.ndarray]]:
        """Each candidate, with the model's output for these rows before any back-transform."""
        rows = [row for predictor in self.predictors for row in predictor.predict(inputs)]
        by_base = dict(zip(self.bases, rows, strict=True))
        for name, candidate in self.candidates.items():
            yield name, candidate, by_base[base_of(name)]


def fit_candidates(
    inputs: Any,
    y: np.ndarray,
    names: Iterable[str],
    recipe: Recipe,
    structure: Structure | None = None,
    *,
    overwrite: bool = False,
    transforms: Mapping[str, Transform] | None = None,
) -> Fits:
    """Fit the named candidates.

    With `overwrite`, a linear model may use `inputs` as scratch. `transforms` are used as they
    are, in place of learning them from these rows.
    """
    names = list(names)
    skipped = obstacles(names, y, linear=recipe.is_linear)
    bounds = Bounds.of(y, recipe.clip)
    if recipe.is_linear:
        linear = cache(lambda: LeastSquares(inputs, overwrite=overwrite))
    else:
        from analysis.models.learners import Learner

        linear = cache(lambda: LeastSquares(_numeric(inputs)))
        learner = Learner(recipe.model, inputs, y, structure or Structure(), recipe.seed)

    def fit_base(base: str) -> tuple[Any, dict[str, FittedCandidate]]:
        if base in VARIANCE_POWERS:
            power = VARIANCE_POWERS[base]
            return fit_glm(linear(), y, power), {base: FittedCandidate(Log(), bounds, None, power)}
        if base == "median":
            return fit_median(linear(), y), {base: FittedCandidate(Raw(), bounds)}
        transform = transforms[base] if transforms else TRANSFORMS[base].fit(y, linear)
        target = transform.forward(y)
        model: Any = linear().solve(target) if recipe.is_linear else learner.fit(target)
        fitted = {base: FittedCandidate(transform, bounds)}
        if base + SMEARING in names:
            if recipe.is_linear:
                residuals = target - linear().fitted(model)
            else:
                residuals = learner.residuals(model, target)
            smearing = transform.smearing(residuals, y, bounds)
            fitted[base + SMEARING] = FittedCandidate(transform, bounds, smearing)
        return model, fitted

    models: dict[str, Any] = {}
    candidates: dict[str, FittedCandidate] = {}
    for base in dict.fromkeys(base_of(name) for name in names if name not in skipped):
        try:
            with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
                models[base], fitted = fit_base(base)
            candidates |= fitted
        except (ValueError, ArithmeticError) as error:
            if len(names) == 1 and not isinstance(error, NotApplicableError):
                raise
            reason = str(error) if isinstance(error, InputError) else f"the fit failed: {error}"
            skipped |= {name: reason for name in names if base_of(name) == base}
    predictors = [linear().predictor([*models.values()])] if recipe.is_linear else models.values()
    wanted = {name: candidates[name] for name in names if name in candidates}
    return Fits(wanted, skipped, tuple(predictors), tuple(models))


def _numeric(inputs: Any) -> Design | np.ndarray:
    """Box-Cox needs the linear fit even beside a model that takes text, gaps or sparse inputs."""
    if isinstance(inputs, Design):
        return inputs
    try:
        array = np.asarray(inputs.toarray() if hasattr(inputs, "toarray") else inputs, dtype=float)
    except ValueError:
        array = np.array([np.nan])
    if not np.isfinite(array).all():
        raise NotApplicableError("λ comes from a linear fit, which cannot take text, NaN or inf")
    return array
